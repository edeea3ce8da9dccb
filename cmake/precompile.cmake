# Precompiles LLVM's headers, which take most of the time of an unoptimised build. `./dev compilers`
# names this file in CMAKE_PROJECT_INCLUDE.

function(precompile_llvm_headers)
  set(support <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
    <llvm/Support/JSON.h> <llvm/Support/Path.h>)
  foreach(target tally-core tally-names tally-wrapper)
    target_precompile_headers(${target} PRIVATE ${support})
  endforeach()
  target_precompile_headers(tally-pass PRIVATE
    <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
    <llvm/IR/PassManager.h> <llvm/Transforms/Utils/BasicBlockUtils.h>)
endfunction()

cmake_language(DEFER CALL precompile_llvm_headers)
