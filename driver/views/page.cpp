// Prose and cells.

#include "driver/views/page.h"

#include "driver/support/text.h"
#include "driver/views/wording.h"

#include "llvm/Support/Path.h"

#include <cmath>

namespace tally::views {
namespace {

using llvm::StringRef;

/// N samples are good to about 1/sqrt(N) of their sum.
int digitsFor(bool IsEstimated, uint64_t Samples) {
  if (!IsEstimated || Samples >= 1000)
    return 3;
  return Samples >= 10 ? 2 : 1;
}

std::string shareText(double Share, bool IsEstimated, uint64_t Samples) {
  int WholeDigits = Share >= 0.1 ? 2 : 1;
  return percentage(Share, digitsFor(IsEstimated, Samples) > WholeDigits || Share < 0.01 ? 1 : 0);
}

} // namespace

void Page::prose(const llvm::Twine &Text, Tone Style, size_t Indent) {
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

void Page::table(const Table &Rows, size_t Omitted, StringRef One) {
  Rows.write(Out, Subject.Options.Width, Subject.Options.FullNames);
  if (Omitted != 0)
    prose("... and " + counted(Omitted, ("more " + One).str()) + " (--top all)", Tone::Faint);
}

StringRef Page::nameOf(model::FunctionId Fn) const {
  model::Names &Names = Subject.Names;
  return Names.ration(Subject.Options.FullNames ? Names.full(Fn) : Names.brief(Fn));
}

Cell Page::name(model::FunctionId Fn) const {
  Cell Result;
  Result.Name = nameOf(Fn);
  if (Subject.Whole.Code.function(Fn).IsNative) {
    Result.Style = Tone::Native;
    Result.Tag = Fn == model::Unprobed ? "" : " [native]";
  }
  return Result;
}

Cell Page::place(StringRef File, uint32_t Line) {
  constexpr size_t MaxFileWidth = 22;
  std::string Text = elide(printable(llvm::sys::path::filename(File.take_back(255))), MaxFileWidth);
  return {Line == 0 ? Text : Text + ":" + std::to_string(Line), Tone::Faint};
}

Cell Page::placeOf(model::FunctionId Fn) const {
  const model::Function &Known = Subject.Whole.Code.function(Fn);
  return place(Known.File, Known.Line);
}

Cell Page::time(double Ns, bool IsEstimated, uint64_t Samples) {
  ShowsEstimates |= IsEstimated;
  return (IsEstimated ? "~" : "") + duration(Ns, digitsFor(IsEstimated, Samples));
}

Cell Page::self(const model::Figures &Sum) {
  return time(static_cast<double>(Sum.SelfNs), Sum.SelfIsEstimated, Sum.SelfSamples);
}

Cell Page::total(const model::Figures &Sum) {
  return time(static_cast<double>(Sum.TotalNs), Sum.TotalIsEstimated, Sum.TotalSamples);
}

Cell Page::perCall(const model::Figures &Sum) {
  if (Sum.Calls == 0)
    return {};
  return time(shareOf(Sum.TotalNs, Sum.Calls), Sum.TotalIsEstimated, Sum.TotalSamples);
}

Cell Page::selfShare(const model::Figures &Sum, uint64_t WholeNs) {
  double Share = shareOf(Sum.SelfNs, WholeNs);
  Tone Heat = Share >= 0.03 ? Tone::Warm : Tone::Plain;
  return {shareText(Share, Sum.SelfIsEstimated, Sum.SelfSamples), Share >= 0.1 ? Tone::Hot : Heat};
}

Cell Page::totalShare(const model::Figures &Sum, uint64_t WholeNs) {
  return shareText(shareOf(Sum.TotalNs, WholeNs), Sum.TotalIsEstimated, Sum.TotalSamples);
}

Cell Page::selfUncertainty(const model::Figures &Sum) {
  if (!Sum.SelfIsEstimated)
    return {};
  if (Sum.SelfSamples == 0)
    return {"?", Tone::Faint};
  return {percentage(1 / std::sqrt(static_cast<double>(Sum.SelfSamples)), 0), Tone::Faint};
}

std::string labelOf(const model::Thread &Thread) {
  std::string Label = "thread " + std::to_string(Thread.Index);
  if (!Thread.Name.empty())
    Label += " \"" + Thread.Name + "\"";
  return Label + " (tid " + std::to_string(Thread.Tid) + ")";
}

} // namespace tally::views
