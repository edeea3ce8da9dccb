// pprof's profile.proto, gzipped: a sample for each call path of each thread, and for each of its
// instructions that has a line.

#include "driver/analysis/notes.h"
#include "driver/exports/protobuf.h"
#include "driver/exports/stacks.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringMap.h"

#define ZLIB_CONST
#include <zlib.h>

namespace tally::exports {
namespace {

using llvm::StringRef;

// The numbers of the messages' fields.
// NOLINTBEGIN(performance-enum-size)
enum class InProfile : uint8_t {
  SampleType = 1,
  Sample = 2,
  Mapping = 3,
  Location = 4,
  Function = 5,
  String = 6,
  TimeNanos = 9,
  DurationNanos = 10,
  Comment = 13,
  DefaultSampleType = 14,
};
enum class InValueType : uint8_t { Type = 1, Unit = 2 };
enum class InSample : uint8_t { Location = 1, Value = 2, Label = 3 };
enum class InLabel : uint8_t { Key = 1, Text = 2 };
enum class InMapping : uint8_t { Id = 1, File = 5, HasFunctions = 7, HasFiles = 8, HasLines = 9 };
enum class InLocation : uint8_t { Id = 1, Mapping = 2, Line = 4 };
enum class InLine : uint8_t { Function = 1, Line = 2 };
enum class InFunction : uint8_t { Id = 1, Name = 2, File = 4, StartLine = 5 };
// NOLINTEND(performance-enum-size)

constexpr uint64_t OnlyMapping = 1;
constexpr size_t ChunkBytes = size_t{1} << 16;

/// Of a function and of its one location; zero is no id.
uint64_t idOf(FrameId Id) { return uint64_t{Id} + 1; }

class PprofWriter {
public:
  PprofWriter(const Export &Subject, z_stream &Gzip, llvm::raw_ostream &Out)
      : Whole(Subject.Whole), Names(Subject.Names), Known(Subject), Measures(measuresOf(Whole)),
        Gzip(Gzip), Out(Out) {}

  void write() {
    stringOf("");
    writeHeading();
    for (FrameId Id = 0; Id < Known.all().size(); ++Id)
      writeFrame(Id);
    for (const model::Process &Process : Whole.Processes)
      for (const model::Thread &Thread : Process.Threads)
        writeSamples(Process, Thread);
    for (StringRef Text : Strings) {
      Profile.addBytes(InProfile::String, Text);
      compress(Z_NO_FLUSH);
    }
    compress(Z_FINISH);
  }

private:
  uint64_t stringOf(StringRef Text) {
    auto [Entry, IsNew] = StringIds.try_emplace(Text, Strings.size());
    if (IsNew)
      Strings.push_back(Entry->getKey());
    return Entry->second;
  }

  /// A message is its fields one after another, so those that are complete need not be kept.
  void compress(int Flush) {
    if (Flush == Z_NO_FLUSH && Profile.Bytes.size() < ChunkBytes)
      return;
    Gzip.next_in = llvm::arrayRefFromStringRef(Profile.Bytes).data();
    Gzip.avail_in = Profile.Bytes.size();
    std::vector<uint8_t> Chunk(ChunkBytes);
    for (Gzip.avail_out = 0; Gzip.avail_out == 0;) {
      Gzip.next_out = Chunk.data();
      Gzip.avail_out = Chunk.size();
      deflate(&Gzip, Flush);
      Out << llvm::toStringRef(Chunk).drop_back(Gzip.avail_out);
    }
    Profile.Bytes.clear();
  }

  void writeHeading() {
    for (const Measure &One : Measures) {
      Message<InValueType> Type;
      Type.addNumber(InValueType::Type, stringOf(One.Name));
      Type.addNumber(InValueType::Unit, stringOf(One.Unit));
      Profile.addMessage(InProfile::SampleType, Type);
    }
    Profile.addNumber(InProfile::DefaultSampleType, stringOf(Measures.front().Name));
    uint64_t Start = UINT64_MAX;
    uint64_t End = 0;
    for (const model::Process &Process : Whole.Processes) {
      Start = std::min(Start, Process.StartUnixNs);
      End = std::max(End, Process.StartUnixNs + Process.WallNs);
    }
    Profile.addNumber(InProfile::TimeNanos, Start);
    Profile.addNumber(InProfile::DurationNanos, End - Start);
    for (const std::string &Note : analysis::notesOn(Whole))
      Profile.addNumber(InProfile::Comment, stringOf(printable(Note)));

    Message<InMapping> Mapping;
    Mapping.addNumber(InMapping::Id, OnlyMapping);
    Mapping.addNumber(InMapping::File, stringOf(printable(Whole.Processes.front().Executable)));
    for (InMapping Has : {InMapping::HasFunctions, InMapping::HasFiles, InMapping::HasLines})
      Mapping.addNumber(Has, 1);
    Profile.addMessage(InProfile::Mapping, Mapping);
  }

  /// It has no system name, which pprof might demangle anew and merge with its overloads.
  void writeFunction(uint64_t Id, StringRef Name, StringRef File, uint32_t Line) {
    Message<InFunction> Function;
    Function.addNumber(InFunction::Id, Id);
    Function.addNumber(InFunction::Name, stringOf(Name));
    Function.addNumber(InFunction::File, stringOf(File));
    Function.addNumber(InFunction::StartLine, Line);
    Profile.addMessage(InProfile::Function, Function);
  }

  /// Each line has the id of its function. The innermost is first.
  void writeLocation(uint64_t Id, llvm::ArrayRef<std::pair<uint64_t, uint32_t>> Lines) {
    compress(Z_NO_FLUSH);
    Message<InLocation> Location;
    Location.addNumber(InLocation::Id, Id);
    Location.addNumber(InLocation::Mapping, OnlyMapping);
    for (auto [Function, Number] : Lines) {
      Message<InLine> Line;
      Line.addNumber(InLine::Function, Function);
      Line.addNumber(InLine::Line, Number);
      Location.addMessage(InLocation::Line, Line);
    }
    Profile.addMessage(InProfile::Location, Location);
  }

  void writeFrame(FrameId Id) {
    writeFunction(idOf(Id), Known[Id].Name, Known[Id].File, Known[Id].Line);
    writeLocation(idOf(Id), {{idOf(Id), Known[Id].Line}});
  }

  /// In this format, a function's lines are all in its one file.
  uint64_t functionIn(StringRef Name, StringRef File) {
    uint64_t NextId = idOf(Known.all().size()) + FunctionIds.size();
    auto [Entry, IsNew] = FunctionIds.try_emplace({stringOf(Name), stringOf(File)}, NextId);
    if (IsNew)
      writeFunction(NextId, Name, File, 0);
    return Entry->second;
  }

  uint64_t locationOf(FrameId Owner, model::CodeAddress At) {
    uint64_t NextId = idOf(Known.all().size()) + LocationIds.size();
    auto [Entry, IsNew] = LocationIds.try_emplace({Owner, At}, NextId);
    if (!IsNew)
      return Entry->second;
    llvm::ArrayRef<model::SourceLine> Chain = Whole.Source.linesAt(At);
    std::vector<std::pair<uint64_t, uint32_t>> Lines;
    for (const model::SourceLine &Inlined : Chain.drop_back())
      Lines.emplace_back(functionIn(clipped(Names.full(Inlined.Fn)), clipped(Inlined.File)),
                         Inlined.Line);
    std::string File = clipped(Chain.back().File);
    Lines.emplace_back(File == Known[Owner].File ? idOf(Owner)
                                                 : functionIn(Known[Owner].Name, File),
                       Chain.back().Line);
    writeLocation(NextId, Lines);
    return NextId;
  }

  void writeSample(llvm::ArrayRef<uint64_t> Locations, llvm::ArrayRef<uint64_t> Values,
                   llvm::ArrayRef<std::pair<uint64_t, uint64_t>> Labels) {
    compress(Z_NO_FLUSH);
    Message<InSample> Sample;
    Sample.addNumbers(InSample::Location, Locations);
    Sample.addNumbers(InSample::Value, Values);
    for (auto [Key, Text] : Labels) {
      Message<InLabel> Label;
      Label.addNumber(InLabel::Key, Key);
      Label.addNumber(InLabel::Text, Text);
      Sample.addMessage(InSample::Label, Label);
    }
    Profile.addMessage(InProfile::Sample, Sample);
  }

  void writeSamples(const model::Process &Process, const model::Thread &Thread) {
    // Numbers are given as text: pprof drops a label of 0, and draws the others as sizes.
    std::vector<std::pair<uint64_t, uint64_t>> Labels = {
        {stringOf("pid"), stringOf(std::to_string(Process.Pid))},
        {stringOf("tid"), stringOf(std::to_string(Thread.Tid))}};
    if (!Thread.Name.empty())
      Labels.emplace_back(stringOf("thread"), stringOf(printable(Thread.Name)));
    if (Process.Rank >= 0)
      Labels.emplace_back(stringOf("rank"), stringOf(std::to_string(Process.Rank)));

    std::vector<uint64_t> Locations;
    std::vector<uint64_t> Values(Measures.size());
    std::vector<uint64_t> Left(Measures.size());
    forEachStack(&Thread, Known, [&](llvm::ArrayRef<FrameId> Stack, const model::Path &Path) {
      Locations.clear();
      llvm::transform(llvm::reverse(Stack), std::back_inserter(Locations), idOf);
      llvm::transform(Measures, Left.begin(), [&](const Measure &By) { return By.Of(Path.Own); });
      for (const model::Hit &One : Path.Own.Cpu.Hits) {
        if (Whole.Source.linesAt(One.At).empty())
          continue;
        for (size_t At = 0; At < Measures.size(); ++At)
          Left[At] -= Values[At] = std::min(Left[At], shareOfHit(Measures[At], Path.Own, One));
        Locations.front() = locationOf(Stack.back(), One.At);
        writeSample(Locations, Values, Labels);
      }
      Locations.front() = idOf(Stack.back());
      writeSample(Locations, Left, Labels);
    });
  }

  const model::Profile &Whole;
  model::Names &Names;
  Frames Known;
  // Those of lines, whose ids follow those of the frames.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint64_t> FunctionIds; // by name and file
  llvm::DenseMap<std::pair<FrameId, model::CodeAddress>, uint64_t> LocationIds;
  std::vector<Measure> Measures;
  z_stream &Gzip;
  llvm::raw_ostream &Out;
  Message<InProfile> Profile;
  llvm::StringMap<uint64_t> StringIds;
  std::vector<StringRef> Strings;
};

} // namespace

llvm::Error writePprof(const Export &Subject, llvm::raw_ostream &Out) {
  constexpr int WithGzipHeader = 16;
  z_stream Gzip = {};
  if (int Failure = deflateInit2(&Gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                 MAX_WBITS + WithGzipHeader, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY))
    return fail(llvm::Twine("cannot compress the export: ") + zError(Failure));
  PprofWriter(Subject, Gzip, Out).write();
  deflateEnd(&Gzip);
  return llvm::Error::success();
}

} // namespace tally::exports
