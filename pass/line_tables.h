// Adds line tables to a program that was compiled without a -g option.
//
// The wrappers have the compiler track lines, and the plugin then asks for them to be emitted.
// -gline-tables-only would also reach assembly files and devices' code, define a macro, and leave
// out the linkage names of inlined functions.

#ifndef TALLY_PASS_LINE_TABLES_H
#define TALLY_PASS_LINE_TABLES_H

namespace llvm {
class Module;
} // namespace llvm

namespace tally {

/// It must run before inlining, while each function of the source still has its symbol.
void emitTrackedLines(llvm::Module &M);

} // namespace tally

#endif
