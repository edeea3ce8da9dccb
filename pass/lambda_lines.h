// An optimised lambda is mostly inlined into an instance of a template, such as std::sort's or
// std::function's, whose symbol knows it only by a number. This gives such functions the lines.

#ifndef TALLY_PASS_LAMBDA_LINES_H
#define TALLY_PASS_LAMBDA_LINES_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// Sets attribute::LambdaLines. It must run before inlining, while each lambda is still a function.
void noteLambdaLines(llvm::Module &M);

} // namespace tally

#endif
