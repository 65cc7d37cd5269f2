// Drives Clang as far as IR generation, leaving out its back end.
#include "compiler/frontend/compile_source.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/ErrorHandling.h>

#include "compiler/frontend/clang_arguments.hpp"
#include "compiler/frontend/extension_pragmas.hpp"
#include "compiler/frontend/ptx_constraints.hpp"
#include "compiler/frontend/source_files.hpp"
#include "contract/limits.hpp"

namespace weft {
namespace {

/// Notices macros that make a build unfit for the cache, and source that expands without bound.
class WatchPreprocessor : public clang::PPCallbacks {
 public:
  WatchPreprocessor(clang::Preprocessor& preprocessor, BuildReply& reply) : reply_(reply) {
    preprocessor.setPreprocessToken(true);  // Those of directives count too.
    preprocessor.setTokenWatcher([this](const clang::Token&) { count_token(); });
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const llvm::StringRef text = name.getIdentifierInfo()->getName();
    reply_.depends_on_time |= text == "__DATE__" || text == "__TIME__" || text == "__TIMESTAMP__";
    count_token();
  }

 private:
  /// Clang cannot be stopped half way, so the process ends, and its last words become the log.
  void count_token() {
    if (++tokens_ > max_source_tokens) {
      llvm::reportFatalUsageError("the source expands to more than the limit of " +
                                  llvm::Twine(max_source_tokens) + " tokens");
    }
  }

  BuildReply& reply_;
  std::uint64_t tokens_ = 0;
};

class GenerateIr : public clang::ASTFrontendAction {
 public:
  GenerateIr(llvm::LLVMContext& context, DeviceKind device, BuildReply& reply)
      : context_(context), device_(device), reply_(reply) {}

  std::unique_ptr<llvm::Module> take_module() { return std::move(module_); }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                        llvm::StringRef name) override {
    clang::Preprocessor& preprocessor = clang.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<WatchPreprocessor>(preprocessor, reply_));
    accept_ptx_constraints(preprocessor);
    check_extension_pragmas(preprocessor, device_);
    std::unique_ptr<clang::CodeGenerator> generator =
        clang::CreateLLVMCodeGen(clang, name, context_);
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override { module_ = generator_->ReleaseModule(); }

  llvm::LLVMContext& context_;
  DeviceKind device_;
  BuildReply& reply_;
  clang::CodeGenerator* generator_ = nullptr;
  std::unique_ptr<llvm::Module> module_;
};

/// Null if Clang refuses the arguments.
std::shared_ptr<clang::CompilerInvocation> make_invocation(const BuildRequest& request,
                                                           llvm::raw_ostream& log) {
  const std::vector<std::string> arguments = clang_arguments(request);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) {
    pointers.push_back(argument.c_str());
  }
  clang::DiagnosticOptions options;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options,
                                       new clang::TextDiagnosticPrinter(log, options));
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  const bool accepted =
      clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, diagnostics);
  return accepted ? invocation : nullptr;
}

/// C99 expects an `inline` function to have its real definition elsewhere, and kernels give none.
void keep_inline_definitions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
}

}  // namespace

std::unique_ptr<llvm::Module> compile_source(llvm::StringRef source, const BuildRequest& request,
                                             llvm::LLVMContext& context, BuildReply& reply) {
  llvm::raw_string_ostream log(reply.log);
  std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(request, log);
  if (!invocation) {
    return nullptr;
  }
  clang::CompilerInstance clang(std::move(invocation));
  clang.setVirtualFileSystem(source_files(source, request.headers, reply.dependencies));
  clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, clang.getDiagnosticOpts()));
  clang.setVerboseOutputStream(log);

  GenerateIr action(context, request.device, reply);
  if (!clang.ExecuteAction(action)) {
    return nullptr;
  }
  std::unique_ptr<llvm::Module> module = action.take_module();
  if (module) {
    keep_inline_definitions(*module);
  }
  return module;
}

}  // namespace weft
