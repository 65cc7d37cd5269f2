// Drives Clang as far as IR generation, leaving out its back end.
#include "compiler/frontend/compile_source.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/clang_arguments.hpp"
#include "compiler/frontend/extension_pragmas.hpp"
#include "compiler/frontend/ptx_constraints.hpp"
#include "compiler/frontend/source_files.hpp"
#include "compiler/frontend/source_limits.hpp"

namespace weft {
namespace {

/// Printing a warning takes far longer than expanding the macro that causes it.
constexpr unsigned max_warnings = 1000;

/// Writes the build log.
class LogPrinter : public clang::TextDiagnosticPrinter {
 public:
  LogPrinter(llvm::raw_ostream& log, clang::CompilerInstance& clang)
      : TextDiagnosticPrinter(log, clang.getDiagnosticOpts()), log_(log), clang_(clang) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    if (level == clang::DiagnosticsEngine::Warning && getNumWarnings() == max_warnings) {
      log_ << "note: no more warnings are shown\n";
      clang_.getDiagnostics().setIgnoreAllWarnings(true);
    }
  }

 private:
  llvm::raw_ostream& log_;
  clang::CompilerInstance& clang_;
};

/// Notices the macros that make a build unfit for the cache.
class WatchForTime : public clang::PPCallbacks {
 public:
  explicit WatchForTime(BuildReply& reply) : reply_(reply) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const llvm::StringRef text = name.getIdentifierInfo()->getName();
    reply_.depends_on_time |= text == "__DATE__" || text == "__TIME__" || text == "__TIMESTAMP__";
  }

 private:
  BuildReply& reply_;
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
    preprocessor.addPPCallbacks(std::make_unique<WatchForTime>(reply_));
    limits_.watch(clang);
    preprocessor.setTokenWatcher([&](const clang::Token& token) {
      limits_.count_token(token);
      ptx_constraints_.adapt(token, preprocessor);
    });
    check_extension_pragmas(preprocessor, device_);
    std::unique_ptr<clang::CodeGenerator> generator =
        clang::CreateLLVMCodeGen(clang, name, context_);
    generator_ = generator.get();
    return generator;
  }

  void ExecuteAction() override {
    getCompilerInstance().getASTContext().setASTMutationListener(&limits_);
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override { module_ = generator_->ReleaseModule(); }

  llvm::LLVMContext& context_;
  DeviceKind device_;
  BuildReply& reply_;
  SourceLimits limits_;
  PtxConstraints ptx_constraints_;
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
  clang.createDiagnostics(new LogPrinter(log, clang));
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
