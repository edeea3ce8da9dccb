// See figures.h.

#include "driver/render/figures.h"

#include "driver/analysis/metrics.h"
#include "driver/analysis/regions.h"
#include "rt/format/heap.h"

namespace tally::render {
namespace {

using analysis::Unit;

/// JSON has an object for each metric that was measured here, and CSV has four columns for each.
void putMetrics(FieldWriter &Out, const model::MetricFigures &All) {
  for (model::MetricId Id : Out.Subject.Metrics) {
    const model::MetricFigure *Found = All.find(Id);
    const model::MetricFigure One = Found ? *Found : model::MetricFigure();
    std::initializer_list<Field> Parts = {{"self", One.Self},
                                          {"total", One.Total},
                                          {"self_complete", !One.SelfIsLow && !One.SelfIsHigh},
                                          {"total_complete", !One.TotalIsLow}};
    if (!Out.json())
      for (const Field &Part : Parts)
        Out.put((analysis::metricName(Id) + "_" + Part.Key).str(), Part.Value, Found != nullptr);
    else if (Found)
      Out.json()->putObject(analysis::metricName(Id), Parts);
  }
}

void putSizeClasses(JsonWriter &Json, llvm::ArrayRef<uint64_t> Counts) {
  for (size_t Class = 0; Class < Counts.size(); ++Class)
    if (Counts[Class] != 0)
      Json.object([&] {
        Json.put(
            {{"max_bytes", nullUnless(!layout::isLastClass(Class), layout::largestSizeIn(Class))},
             {"count", Counts[Class]}});
      });
}

} // namespace

void putIdentity(FieldWriter &Out, model::FunctionId Id) {
  const Report &Subject = Out.Subject;
  const model::Function &Fn = Subject.Whole.Code.function(Id);
  Out.put({{"symbol", Subject.symbol(Id)},
           {"name", Subject.fullName(Id)},
           {"file", Subject.Names.ration(Fn.File)},
           {"line", Fn.Line},
           {"native", Fn.IsNative},
           {"library", Subject.Names.ration(Fn.Library)},
           {"region", Fn.IsRegion}});
  if (Out.json())
    Out.putTexts("groups", analysis::groupsOf(Subject.Whole.Code, Id));
}

void putPath(FieldWriter &Out, llvm::StringRef Key, llvm::ArrayRef<model::FunctionId> Frames) {
  auto SymbolOf = [&](model::FunctionId Fn) { return Out.Subject.symbol(Fn); };
  Out.putTexts(Key, llvm::to_vector(llvm::map_range(Frames, SymbolOf)), " > ");
}

void putFigure(FieldWriter &Out, const model::Figures &Sum, const analysis::Figure &One) {
  JsonWriter *Json = Out.json();
  if (One.In == Unit::Metrics) {
    if (!Json)
      putMetrics(Out, Sum.Metrics);
    else if (!Out.Subject.Metrics.empty())
      Json->attributeObject(One.Key, [&] { putMetrics(Out, Sum.Metrics); });
  } else if (One.In == Unit::SizeClasses) {
    if (Json)
      Json->attributeArray(One.Key, [&] { putSizeClasses(*Json, Sum.Heap.Sizes); });
  } else {
    analysis::Figure::Value Value = One.Of(Sum);
    Out.put(One.Key, Value && One.In == Unit::Flag ? Datum(*Value != 0) : Datum(Value));
  }
}

void putFigures(FieldWriter &Out, const model::Figures &Sum, analysis::Places Where) {
  for (const analysis::Figure *One : Out.Subject.Figures)
    if ((One->ShownIn & Where) != 0)
      putFigure(Out, Sum, *One);
}

void putValue(FieldWriter &Out, const model::Value &Samples, llvm::function_ref<void()> PutPath) {
  Out.put("name", Out.Subject.Names.ration(Samples.Name));
  PutPath();
  Out.put({{"count", Samples.Count}, {"not_finite", Samples.NotFinite}});
  for (auto [Key, Number] : statisticsOf(Samples))
    Out.put(Key, Number);
}

std::array<std::pair<const char *, double>, 4> statisticsOf(const model::Value &Samples) {
  auto Known = [&](double Number) { return Samples.Count != 0 ? Number : NAN; };
  return {{{"min", Known(Samples.Least)},
           {"max", Known(Samples.Most)},
           {"mean", Known(Samples.Mean)},
           {"deviation", Known(model::deviationOf(Samples))}}};
}

} // namespace tally::render
