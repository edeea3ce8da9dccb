// The fields of a function and of its figures, which many kinds of row share.

#ifndef TALLY_DRIVER_RENDER_FIGURES_H
#define TALLY_DRIVER_RENDER_FIGURES_H

#include "driver/render/fields.h"

namespace tally::render {

void putIdentity(FieldWriter &Out, model::FunctionId Id);
/// The symbols of a call path, outermost first.
void putPath(FieldWriter &Out, llvm::StringRef Key, llvm::ArrayRef<model::FunctionId> Frames);
void putFigure(FieldWriter &Out, const model::Figures &Sum, const analysis::Figure &One);
/// All the figures that the profile has for this kind of row.
void putFigures(FieldWriter &Out, const model::Figures &Sum, analysis::Places Where);

/// The name of a value, then Path, which each format writes in its own way, then its statistics.
void putValue(FieldWriter &Out, const model::Value &Samples, llvm::function_ref<void()> PutPath);
/// Its minimum, maximum, mean and deviation. Each is not finite where it is unknown.
std::array<std::pair<const char *, double>, 4> statisticsOf(const model::Value &Samples);

} // namespace tally::render

#endif
