// The formats of flame graphs, which give each stack one weight: folded stacks and speedscope.

#include "driver/exports/stacks.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

#include "llvm/Support/JSON.h"

namespace tally::exports {
namespace {

using llvm::StringRef;

void respellFolded(std::string &Name) {
  replaceAll(Name, ";", ":");
  // flamegraph.pl would take the end of "step 2" for a weight, and that of "x_[k]" for a colour.
  size_t Space = StringRef(Name).rtrim("0123456789.").size();
  if (Space != 0 && Name[Space - 1] == ' ')
    Name[Space - 1] = '_';
  if (StringRef(Name).drop_back(std::min<size_t>(Name.size(), 2)).take_back(2) == "_[")
    Name += '_';
}

void writeSampled(llvm::json::OStream &Json, const std::string &Name, analysis::Threads Scope,
                  const Frames &Known, const Measure &By) {
  std::vector<uint64_t> Weights;
  Json.attribute("type", "sampled");
  Json.attribute("name", printable(Name));
  Json.attribute("unit", StringRef(By.Unit) == "count" ? "none" : By.Unit);
  Json.attributeArray("samples", [&] {
    forEachStack(Scope, Known, [&](llvm::ArrayRef<FrameId> Stack, const model::Path &Path) {
      if (By.Of(Path.Own) == 0)
        return;
      Weights.push_back(By.Of(Path.Own));
      Json.array([&] {
        for (FrameId Id : Stack)
          Json.value(Id);
      });
    });
  });
  uint64_t Sum = 0;
  Json.attributeArray("weights", [&] {
    for (uint64_t One : Weights) {
      Json.value(One);
      Sum += One;
    }
  });
  Json.attribute("startValue", 0);
  Json.attribute("endValue", Sum);
}

void writeFrame(llvm::json::OStream &Json, const Frame &One) {
  Json.attribute("name", One.Name);
  if (!One.File.empty())
    Json.attribute("file", One.File);
  if (One.Line != 0)
    Json.attribute("line", One.Line);
}

void writeProfiles(llvm::json::OStream &Json, const model::Profile &Whole, const Frames &Known,
                   const Measure &By) {
  std::vector<const model::Thread *> All = analysis::threadsOf(Whole);
  if (All.size() != 1)
    Json.object([&] { writeSampled(Json, "all threads", All, Known, By); });
  for (const model::Process &Process : Whole.Processes) {
    std::string Owner = Process.Rank >= 0 ? " of rank " + std::to_string(Process.Rank)
                                          : " of process " + std::to_string(Process.Pid);
    for (const model::Thread &Thread : Process.Threads)
      Json.object([&] { writeSampled(Json, render::labelOf(Thread) + Owner, &Thread, Known, By); });
  }
}

} // namespace

llvm::Error writeFolded(const Export &Subject, llvm::raw_ostream &Out) {
  llvm::Expected<Measure> By = weightOf(Subject);
  if (!By)
    return By.takeError();
  Frames Known(Subject, respellFolded);
  forEachStack(analysis::threadsOf(Subject.Whole), Known,
               [&](llvm::ArrayRef<FrameId> Stack, const model::Path &Path) {
                 if (By->Of(Path.Own) == 0)
                   return;
                 llvm::ListSeparator Separator(";");
                 for (FrameId Id : Stack)
                   Out << Separator << Known[Id].Name;
                 Out << ' ' << By->Of(Path.Own) << '\n';
               });
  return llvm::Error::success();
}

llvm::Error writeSpeedscope(const Export &Subject, llvm::raw_ostream &Out) {
  llvm::Expected<Measure> By = weightOf(Subject);
  if (!By)
    return By.takeError();
  Frames Known(Subject);
  llvm::json::OStream Json(Out);
  Json.object([&] {
    Json.attribute("$schema", "https://www.speedscope.app/file-format-schema.json");
    Json.attribute("exporter", "tally");
    Json.attribute("name", printable(render::commandOf(Subject.Whole.Processes.front())));
    Json.attributeObject("shared", [&] {
      Json.attributeArray("frames", [&] {
        for (const Frame &One : Known.all())
          Json.object([&] { writeFrame(Json, One); });
      });
    });
    Json.attributeArray("profiles", [&] { writeProfiles(Json, Subject.Whole, Known, *By); });
  });
  return llvm::Error::success();
}

} // namespace tally::exports
