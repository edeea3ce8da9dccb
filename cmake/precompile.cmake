# Precompiles LLVM's headers, which take most of the time of a build and of clang-tidy.

set(support <functional> <map> <set> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
  <llvm/ADT/StringSet.h> <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h>
  <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h> <llvm/Support/Path.h>)
foreach(target tally-core tally-names tally-wrapper)
  target_precompile_headers(${target} PRIVATE ${support})
endforeach()
# Nearly all of the driver includes the model, which takes as long to read as LLVM's headers.
target_precompile_headers(tally-core PRIVATE "${PROJECT_SOURCE_DIR}/driver/model/profile.h")
if(TARGET tally-unit-tests)
  target_precompile_headers(tally-unit-tests PRIVATE ${support})
endif()
target_precompile_headers(tally-pass PRIVATE
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/PassManager.h> <llvm/Transforms/Utils/BasicBlockUtils.h>)
