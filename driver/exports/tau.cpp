// TAU's profile.NODE.CONTEXT.THREAD files: a row for each function, and one for each call path.

#include "driver/analysis/metrics.h"
#include "driver/analysis/regions.h"
#include "driver/exports/stacks.h"
#include "driver/render/wording.h"
#include "driver/support/regular_file.h"
#include "driver/support/text.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cmath>

namespace tally::exports {
namespace {

using llvm::StringRef;
using model::Figures;

constexpr StringRef Root = ".TAU application";
constexpr StringRef Arrow = " => ";
/// TAU's own reader garbles rows of 64 KiB.
constexpr size_t MaxPathBytes = 60000;
constexpr size_t MaxTextBytes = 1024;
constexpr double Largest = 1e308;

/// The format has no escapes.
void respellTau(std::string &Name) {
  replaceAll(Name, "=>", "= >");
  replaceAll(Name, "[{", "[ {");
  replaceAll(Name, "}]", "} ]");
  replaceAll(Name, "\"", "'");
  replaceAll(Name, Root, ".TAU_application");
}

std::string tauText(StringRef Text) {
  std::string Spelt = printable(Text.take_front(MaxTextBytes));
  respellTau(Spelt);
  return Spelt;
}

struct Metric {
  std::string Name;
  bool IsTime;
  std::optional<model::MetricId> Id; // none for wall time
};

std::vector<Metric> metricsOf(const model::Profile &Whole) {
  std::vector<Metric> All = {{"TIME", true, std::nullopt}};
  for (model::MetricId Id : analysis::metricsOf(Whole)) {
    std::string Name = analysis::metricName(Id).upper();
    replaceAll(Name, "-", "_");
    // Readers know a time by this word, and some take CPU_TIME for wall time.
    if (analysis::isTimeMetric(Id))
      Name = "THREAD_" + Name + (StringRef(Name).contains("TIME") ? "" : "_TIME");
    All.push_back({Name, analysis::isTimeMetric(Id), Id});
  }
  return All;
}

/// Exclusive and inclusive.
std::pair<uint64_t, uint64_t> valuesOf(const Figures &Sum, const Metric &By) {
  if (!By.Id)
    return {Sum.SelfNs, Sum.TotalNs};
  const model::MetricFigure *Found = Sum.Metrics.find(*By.Id);
  return {Found ? Found->Self : 0, Found ? Found->Total : 0};
}

class TauWriter {
public:
  explicit TauWriter(const Export &Subject) : Whole(Subject.Whole), Known(Subject, respellTau) {
    for (const Frame &One : Known.all()) {
      std::string File = One.File;
      respellTau(File);
      std::replace_if(
          File.begin(), File.end(), [](char C) { return StringRef(" {}").contains(C); }, '_');
      Groups.push_back(groupsOf(One.Fn));
      Timers.push_back(One.Line == 0 || File.empty()
                           ? One.Name
                           : One.Name + " [{" + File + "} {" + std::to_string(One.Line) + ",0}]");
    }
  }

  void write(const model::Process &Process, const model::Thread &Thread, const Metric &By,
             llvm::raw_ostream &Out) {
    std::vector<analysis::FunctionRow> Functions = analysis::sumFunctions(&Thread);
    std::vector<model::Value> Values;
    for (const analysis::FunctionRow &Row : Functions)
      for (const model::Value &One : Row.Sum.Values)
        model::addValue(Values, One);
    llvm::erase_if(Functions, [](const auto &Row) { return Row.Fn == model::Unprobed; });
    size_t Rows = 1 + Functions.size();
    forEachPath(Thread, [&](llvm::ArrayRef<FrameId>, const model::Path &) { ++Rows; });

    Out << Rows << " templated_functions_MULTI_" << By.Name
        << "\n# Name Calls Subrs Excl Incl ProfileCalls # ";
    writeMetadata(Process, Thread, By, Out);
    writeRoot(Thread, By, Out);
    for (const analysis::FunctionRow &Row : Functions) {
      Out << '"' << Timers[Known.idOf(Row.Fn)];
      endRow(Row.Sum, By, Groups[Known.idOf(Row.Fn)], Out);
    }
    forEachPath(Thread, [&](llvm::ArrayRef<FrameId> Stack, const model::Path &Path) {
      Out << '"' << Root;
      for (FrameId Id : Stack)
        Out << Arrow << Timers[Id];
      endRow(Path.Own, By, "TAU_CALLPATH|" + Groups[Stack.back()], Out);
    });
    Out << "0 aggregates\n";
    writeValues(Values, Out);
  }

private:
  /// TAU's tools need a row for each path's parent. A path with missing frames therefore gets no
  /// row, and counts only in its function's.
  void forEachPath(const model::Thread &Thread,
                   llvm::function_ref<void(llvm::ArrayRef<FrameId>, const model::Path &)> Visit) {
    forEachStack(&Thread, Known, [&](llvm::ArrayRef<FrameId> Stack, const model::Path &Path) {
      size_t Bytes = 0;
      for (FrameId Id : Stack)
        Bytes += Arrow.size() + Timers[Id].size();
      if (Path.Fn != model::Unprobed && Bytes <= MaxPathBytes &&
          !llvm::is_contained(Stack, Frames::Missing))
        Visit(Stack, Path);
    });
  }

  /// TAU's tools split groups at | and take TAU_CALLPATH to mark a call path, so both are respelt.
  std::string groupsOf(model::FunctionId Fn) const {
    std::vector<std::string> Names;
    for (StringRef Group : analysis::groupsOf(Whole.Code, Fn)) {
      std::string &Name = Names.emplace_back(tauText(Group));
      replaceAll(Name, "|", "_");
      replaceAll(Name, "TAU_CALLPATH", "TAU-CALLPATH");
    }
    return llvm::join(Names, "|");
  }

  /// Values are written by name alone, since some of TAU's tools fail on a call path's => here.
  static void writeValues(llvm::ArrayRef<model::Value> Values, llvm::raw_ostream &Out) {
    auto HasSamples = [](const model::Value &One) { return One.Count != 0; };
    if (size_t Count = llvm::count_if(Values, HasSamples))
      Out << Count << " userevents\n# eventname numevents max min mean sumsqr\n";
    for (const model::Value &One : llvm::make_filter_range(Values, HasSamples)) {
      double Squares = One.Scatter + (static_cast<double>(One.Count) * One.Mean * One.Mean);
      Out << '"' << tauText(One.Name) << "\" " << One.Count;
      // Java, which ParaProf is written in, cannot read C's word for infinity.
      for (double Figure : {One.Most, One.Least, One.Mean, Squares})
        Out << llvm::format(" %.16G", std::fmax(-Largest, std::fmin(Figure, Largest)));
      Out << '\n';
    }
  }

  static void writeMetadata(const model::Process &Process, const model::Thread &Thread,
                            const Metric &By, llvm::raw_ostream &Out) {
    auto Attribute = [&](StringRef Name, const llvm::Twine &Value) {
      llvm::printHTMLEscaped(printable(Name), Out << "<attribute><name>");
      llvm::printHTMLEscaped(printable(StringRef(Value.str()).take_front(model::LongNameBytes)),
                             Out << "</name><value>");
      Out << "</value></attribute>";
    };
    Out << "<metadata>";
    Attribute("Metric Name", By.Name);
    Attribute("Hostname", Process.Host);
    Attribute("Node Name", Process.Host);
    Attribute("pid", llvm::Twine(Process.Pid));
    Attribute("tid", llvm::Twine(Thread.Tid));
    Attribute("Thread Name", Thread.Name);
    if (Process.Rank >= 0)
      Attribute("Rank", llvm::Twine(Process.Rank));
    Attribute("Executable", Process.Executable);
    Attribute("Command Line", render::commandOf(Process));
    Attribute("Starting Timestamp", llvm::Twine(Process.StartUnixNs / 1000));
    Attribute("Ending Timestamp", llvm::Twine((Process.StartUnixNs + Process.WallNs) / 1000));
    for (const model::Fact &One : Process.Facts)
      Attribute(One.Name, One.Value);
    Out << "</metadata>\n";
  }

  /// Some readers take only whole numbers here.
  static void writeRoot(const model::Thread &Thread, const Metric &By, llvm::raw_ostream &Out) {
    uint64_t Calls = 0;
    for (const model::Call &Call : Thread.Calls)
      Calls += Call.Caller == 0 ? Call.Calls : 0;
    uint64_t Total = 0;
    for (const model::Path &Path : Thread.Paths)
      Total += valuesOf(Path.Own, By).first;
    uint64_t Unit = By.IsTime ? 1000 : 1;
    Out << '"' << Root << "\" 1 " << Calls << ' '
        << valuesOf(Thread.Paths.front().Own, By).first / Unit << ' '
        << llvm::divideCeil(Total, Unit) << " 0 GROUP=\"TAU_DEFAULT\" \n";
  }

  static void endRow(const Figures &Sum, const Metric &By, StringRef Group,
                     llvm::raw_ostream &Out) {
    auto [Exclusive, Inclusive] = valuesOf(Sum, By);
    // The format must have a number. TAU's own sampling puts that of the samples here.
    uint64_t Calls =
        model::isOnlySampled(Sum) ? std::max<uint64_t>(Sum.TotalSamples, 1) : Sum.Calls;
    Out << "\" " << Calls << ' ' << Sum.ChildCalls;
    for (uint64_t Value : {Exclusive, Inclusive})
      wording::writeScaled(Out << ' ', Value, By.IsTime ? 1000 : 1);
    Out << " 0 GROUP=\"" << Group << "\" \n";
  }

  const model::Profile &Whole;
  Frames Known;
  // By frame.
  std::vector<std::string> Timers;
  std::vector<std::string> Groups;
};

} // namespace

/// TAU's own profiles have the same names, and must not be replaced. Their metadata is in another
/// order.
bool isFromTauExport(StringRef Path) {
  StringRef Name = llvm::sys::path::filename(Path);
  if (llvm::sys::fs::is_directory(Path))
    return Name.starts_with("MULTI__");
  auto File = llvm::expectedToOptional(RegularFile::open(Path.str()));
  char Start[512] = {};
  return File && llvm::Regex("^profile(\\.[0-9]+){3}$").match(Name) &&
         pread(File->descriptor(), Start, sizeof(Start) - 1, 0) > 0 &&
         llvm::Regex("<metadata><attribute><name>Metric Name</name><value>[^<]*</value></attribute>"
                     "<attribute><name>Hostname</name>")
             .match(Start);
}

llvm::Error writeTau(const Export &Subject, AddFile Add) {
  TauWriter Writer(Subject);
  std::vector<Metric> Metrics = metricsOf(Subject.Whole);
  for (const Metric &By : Metrics) {
    std::string Folder = Metrics.size() == 1 ? "" : "MULTI__" + By.Name + "/";
    // TAU stops at the first gap in the numbers.
    size_t Node = 0;
    for (const model::Process &Process : Subject.Whole.Processes) {
      for (size_t Index = 0; Index < Process.Threads.size(); ++Index) {
        auto Write = [&](llvm::raw_ostream &Out) {
          Writer.write(Process, Process.Threads[Index], By, Out);
          return llvm::Error::success();
        };
        if (llvm::Error Failure =
                Add(Folder + "profile." + llvm::Twine(Node) + ".0." + llvm::Twine(Index), Write))
          return Failure;
      }
      Node += Process.Threads.empty() ? 0 : 1;
    }
  }
  return llvm::Error::success();
}

} // namespace tally::exports
