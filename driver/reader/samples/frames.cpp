// See frames.h.

#include "driver/reader/samples/frames.h"

#include "rt/format/group_names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <cstring>

namespace tally::reader {
namespace {

using llvm::StringRef;

/// The runtime leaves out the rounds of a recursion, so real stacks are far shorter.
constexpr size_t MostFrames = 4096;

/// Compilers move the unlikely parts of a function under a symbol of their own.
StringRef withoutColdSuffix(StringRef Symbol) {
  size_t At = Symbol.rfind(".cold");
  bool IsCold = At != StringRef::npos && At != 0 &&
                Symbol.find_first_not_of(".0123456789", At + strlen(".cold")) == StringRef::npos;
  return IsCold ? Symbol.take_front(At) : Symbol;
}

/// The runtime knows a library by the name that it was loaded under, and a sample by its file's.
StringRef withoutVersion(StringRef Library) {
  size_t Version = Library.find(".so.");
  return Version == StringRef::npos ? Library : Library.take_front(Version + strlen(".so"));
}

} // namespace

StringRef libraryOf(const SampledBinary &Binary) {
  StringRef Name = llvm::sys::path::filename(Binary.Id.Path).take_front(NAME_MAX);
  size_t Version = Name.find(".so.");
  return Version == StringRef::npos ? Name
                                    : Name.take_front(Name.find('.', Version + strlen(".so.")));
}

bool isPartOfLibc(StringRef Library) {
  StringRef Stem = Library.take_until([](char Next) { return Next == '.' || Next == '-'; });
  constexpr StringRef Parts[] = {"libc", "libm", "libpthread", "librt", "libdl"};
  return Library.contains(".so") && llvm::is_contained(Parts, Stem);
}

bool isUnnamed(const model::Function &Fn) {
  StringRef Rest = Fn.Symbol;
  Rest.consume_front("[");
  return !Fn.Library.empty() && Rest.consume_front(Fn.Library) &&
         (Rest == "]" || Rest.starts_with("+0x"));
}

bool differInOneDigit(StringRef A, StringRef B) {
  if (A.size() != B.size() || !A.starts_with("_Z"))
    return false;
  size_t At = std::mismatch(A.begin(), A.end(), B.begin()).first - A.begin();
  return At != 0 && At < A.size() && StringRef("CD").contains(A[At - 1]) &&
         A.drop_front(At + 1) == B.drop_front(At + 1);
}

void FrameReader::name(Frame &One, uint32_t IntoFunction) {
  One.Library = One.Unit = Code.intern("");
  if (!One.Binary) {
    One.Symbol = Code.intern("[generated code]");
    return;
  }
  One.Library = Code.intern(libraryOf(*One.Binary));
  One.IsInLibc = isPartOfLibc(One.Library);
  uint64_t Address = One.At.second;
  if (model::FunctionId Fn = Starts.lookup({withoutVersion(One.Library), Address - IntoFunction})) {
    One.Fn = Fn;
    One.Symbol = Code.function(Fn).Symbol;
    One.IsNamed = true;
    return;
  }
  symbols::FunctionName Found = One.Binary->functionAt(Address);
  One.IsNamed = !Found.Symbol.empty();
  if (One.IsNamed) {
    One.Symbol = Code.intern(withoutColdSuffix(Found.Symbol));
    One.Unit = Code.intern(Found.Unit);
  } else if (One.Library == StringRef(layout::VdsoPath)) {
    One.Symbol = One.Library;
  } else if (IntoFunction == layout::NoFunctionStart) {
    One.Symbol = Code.intern(("[" + One.Library + "]").str());
  } else {
    std::string Start = llvm::utohexstr(Address - IntoFunction, /*LowerCase=*/true);
    One.Symbol = Code.intern((One.Library + "+0x" + Start).str());
  }
}

SampledBinary *FrameReader::binaryOf(const layout::SampledObject *Object) {
  const layout::SampledObject *Record = Records.find(Object);
  if (!Record)
    return nullptr;
  SampledBinary *&Binary = Objects[Record];
  return Binary = Binary ? Binary : &Binaries.find(identityOf(Records, *Record));
}

model::FunctionId FrameReader::functionAt(const layout::SampledObject *Object, uint64_t Address) {
  Frame One;
  One.Binary = binaryOf(Object);
  One.At.second = Address & INT64_MAX;
  name(One, layout::NoFunctionStart);
  return functionOf(One);
}

Frame *FrameReader::frameAt(const layout::StackFrame *Address) {
  const layout::StackFrame *Record = Records.find(Address);
  if (!Record)
    return nullptr;
  Frame *&Entry = ByAddress[Record];
  if (Entry)
    return Entry;
  Frame &Added = Frames.emplace_back();
  Added.Caller = Record->Caller;
  Added.Flags = Record->Flags;
  if (SampledBinary *Binary = binaryOf(Record->Object)) {
    Added.Binary = Binary;
    // A hash table keeps the largest numbers for itself, and no code lies there.
    Added.At = {Binary->Index, Record->Address & INT64_MAX};
  }
  if (!Added.has(layout::FrameIsTallys))
    name(Added, Record->IntoFunction);
  if (Added.isProbeRoutine())
    Added.Flags |= layout::FrameIsTallys;
  return Entry = &Added;
}

Stack FrameReader::stackAt(const layout::StackFrame *Innermost) {
  Stack Result;
  for (const layout::StackFrame *Address = Innermost; Address; Address = Result.back()->Caller) {
    if (StepsLeft == 0)
      return {};
    --StepsLeft;
    Frame *Found = Result.size() < MostFrames ? frameAt(Address) : nullptr;
    if (!Found) {
      Damaged = true;
      return {};
    }
    Result.push_back(Found);
  }
  std::reverse(Result.begin(), Result.end());
  return Result;
}

void FrameReader::know(model::FunctionId Fn) {
  constexpr size_t MostNamesakes = 64;
  const model::Function &Record = Code.function(Fn);
  if (Record.IsNative || Record.IsRegion)
    return;
  auto &Namesakes = Known[Record.Symbol.data()];
  if (Namesakes.size() < MostNamesakes && !llvm::is_contained(Namesakes, Fn))
    Namesakes.push_back(Fn);
}

void FrameReader::knowAt(model::FunctionId Fn, StringRef Library, uint64_t Address) {
  know(Fn);
  Starts.try_emplace({withoutVersion(Code.intern(Library.take_front(NAME_MAX))), Address}, Fn);
}

model::FunctionId FrameReader::functionOf(Frame &One) {
  if (One.Fn)
    return *One.Fn;
  for (model::FunctionId Fn : Known.lookup(One.Symbol.data()))
    if (One.Unit.empty() ||
        llvm::sys::path::filename(Code.function(Fn).File) == llvm::sys::path::filename(One.Unit))
      return One.Fn.emplace(Fn);
  model::Function New{One.Symbol, One.Unit, 0, /*IsNative=*/true};
  New.Library = One.Library;
  forEachGroup({}, One.Library, [&](std::string_view Name) { New.Groups = Code.intern(Name); });
  return One.Fn.emplace(Code.addFunction(New, /*OnePerSymbol=*/One.Unit.empty()));
}

} // namespace tally::reader
