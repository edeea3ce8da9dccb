// Prose and cells.

#include "driver/render/printer.h"

#include "llvm/Support/Path.h"

#include <cmath>

namespace tally::render {
namespace {

using llvm::StringRef;

std::string shareText(double Share, bool IsEstimated) {
  return percentage(Share, wording::shareHasDecimal(Share, IsEstimated));
}

} // namespace

void Printer::prose(const llvm::Twine &Text, Tone Style, size_t Indent) {
  constexpr size_t NarrowestLine = 20;
  size_t Room = std::max(Subject.Options.Width, Indent + NarrowestLine) - Indent;
  std::string Escaped = printable(Text.str());
  for (StringRef Rest = Escaped; !Rest.empty();) {
    size_t Length = Rest.size() <= Room ? Rest.size() : Rest.take_front(Room + 1).rfind(' ');
    StringRef Line = Rest.take_front(Length != StringRef::npos ? Length : Rest.find(' '));
    bool IsFirst = Rest.size() == Escaped.size();
    writeInTone(Out.indent(IsFirst ? Indent : Indent + 2), Line, Style);
    Out << '\n';
    Room -= IsFirst ? 2 : 0;
    Rest = Rest.drop_front(Line.size()).ltrim(' ');
  }
}

void Printer::table(Table &Rows, size_t Omitted, StringRef One) {
  Rows.write(Out, Subject.Options.Width, Subject.Options.FullNames);
  ShowsLookalikes |= Rows.hasLookalikes();
  sayOmitted(Omitted, One);
}

void Printer::sayOmitted(size_t Count, StringRef One, size_t Indent) {
  if (Count != 0)
    prose("... and " + counted(Count, ("more " + One).str()) + " (--top all)", Tone::Faint, Indent);
}

void Printer::explain(StringRef Line) {
  if (!llvm::is_contained(Explanations, Line))
    Explanations.push_back(Line.str());
}

std::vector<std::string> Printer::legend() const {
  std::vector<std::string> Lines = Explanations;
  if (ShowsEstimates)
    Lines.emplace_back(
        Subject.HasCounts
            ? "~ marks an estimated time. Counts are never estimated."
            : "~ marks an estimated time. The program has no probes, so calls were not counted.");
  if (ShowsUncertainty)
    Lines.push_back(std::string("+/- is the likely error of a ") +
                    (Subject.HasCpuTimes ? "" : "self ") + "time, from its number of samples" +
                    (ShowsUnsampled ? "; n/a: it had no sample, so the error is unknown." : "."));
  if (ShowsUnprobed && !Subject.HasCounts)
    Lines.emplace_back("[unprobed] is time in which no sample could see the thread's stack.");
  else if (ShowsUnprobed)
    Lines.emplace_back(
        "[unprobed] is outside all probed functions: start-up, exit, and idle threads.");
  if (ShowsLookalikes)
    Lines.emplace_back("{...} tells apart functions that would look the same (see --full-names).");
  return Lines;
}

StringRef Printer::nameOf(model::FunctionId Fn) const {
  return Subject.Options.FullNames ? Subject.fullName(Fn) : Subject.briefName(Fn);
}

Cell Printer::name(model::FunctionId Fn) {
  const model::Function &Known = Subject.Whole.Code.function(Fn);
  Cell Result = named(nameOf(Fn));
  Result.Of = {Fn, Subject.fullName(Fn), Known.File};
  ShowsUnprobed |= Fn == model::Unprobed;
  if (Known.IsRegion)
    Result.Tag = wording::RegionTag;
  if (Known.Symbol == model::StalledName) {
    Result.Style = Tone::Warm;
  } else if (Known.IsNative && Subject.HasCounts) {
    Result.Style = Tone::Native;
    Result.Tag = Fn == model::Unprobed ? "" : wording::NativeTag;
  }
  return Result;
}

Cell Printer::place(StringRef File, uint32_t Line) {
  constexpr size_t MaxFileWidth = 22;
  std::string Text = elide(printable(llvm::sys::path::filename(File.take_back(255))), MaxFileWidth);
  return {Line == 0 ? Text : Text + ":" + std::to_string(Line), Tone::Faint};
}

Cell Printer::placeOf(model::FunctionId Fn) const {
  const model::Function &Known = Subject.Whole.Code.function(Fn);
  return place(Known.fileOrLibrary(), Known.Line);
}

Cell Printer::time(double Ns, bool IsEstimated) {
  ShowsEstimates |= IsEstimated;
  return duration(Ns, IsEstimated);
}

Cell Printer::self(const model::Figures &Sum) {
  return time(static_cast<double>(Sum.SelfNs), Sum.SelfIsEstimated);
}

Cell Printer::total(const model::Figures &Sum) {
  return time(static_cast<double>(Sum.TotalNs), Sum.TotalIsEstimated);
}

Cell Printer::calls(const model::Figures &Sum) {
  if (!model::isOnlySampled(Sum))
    return grouped(Sum.Calls);
  if (Subject.HasCounts)
    explain("- in place of calls: only samples saw the function there, so nobody counted them.");
  return {"-", Tone::Faint};
}

Cell Printer::perCall(const model::Figures &Sum) {
  if (Sum.Calls == 0 || Sum.LacksCount)
    return {};
  return time(shareOf(Sum.TotalNs, Sum.Calls), Sum.TotalIsEstimated);
}

Cell Printer::selfShare(const model::Figures &Sum, uint64_t WholeNs) {
  return hotShare(Sum.SelfNs, WholeNs, Sum.SelfIsEstimated);
}

Cell Printer::hotShare(uint64_t Ns, uint64_t WholeNs, bool IsEstimated) {
  double Share = shareOf(Ns, WholeNs);
  Tone Heat = Share >= 0.03 ? Tone::Warm : Tone::Plain;
  return {shareText(Share, IsEstimated), Share >= 0.1 ? Tone::Hot : Heat};
}

Cell Printer::totalShare(const model::Figures &Sum, uint64_t WholeNs) {
  return shareText(shareOf(Sum.TotalNs, WholeNs), Sum.TotalIsEstimated);
}

Cell Printer::selfUncertainty(const model::Figures &Sum) {
  return Sum.SelfIsEstimated ? uncertainty(Sum.SelfSamples) : Cell();
}

Cell Printer::uncertainty(uint64_t Samples) {
  ShowsUncertainty = true;
  ShowsUnsampled |= Samples == 0;
  if (Samples == 0)
    return {"n/a", Tone::Faint};
  // The relative error of a time that rests on N samples is about 1/sqrt(N).
  double Error = 1 / std::sqrt(static_cast<double>(Samples));
  return {percentage(Error, /*HasDecimal=*/false), Tone::Faint};
}

} // namespace tally::render
