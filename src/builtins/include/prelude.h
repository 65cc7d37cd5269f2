// Declares the builtins that Clang's own table lacks. Every program is compiled after this file.
