// The programs and libraries that samples met, and what is known of their code.

#ifndef TALLY_DRIVER_READER_SAMPLES_BINARIES_H
#define TALLY_DRIVER_READER_SAMPLES_BINARIES_H

#include "driver/model/samples.h"
#include "driver/symbols/symbolize.h"
#include "rt/format/image.h"

#include <map>
#include <mutex>

namespace tally::reader {

symbols::BinaryId identityOf(const Image &Records, const layout::SampledObject &Object);

/// It answers from what merged files have saved, and else from the file, which it opens once.
class SampledBinary {
public:
  SampledBinary(symbols::BinaryId Id, model::BinaryIndex Index, symbols::Detail Level)
      : Id(std::move(Id)), Index(Index), Level(Level) {}

  symbols::FunctionName functionAt(uint64_t Address);
  /// Each address is in at most one of the parts.
  std::vector<symbols::BinarySymbols> describe(std::vector<uint64_t> Addresses,
                                               symbols::Detail Wanted);
  /// Looks up the lines of some addresses, at whatever detail the binary is otherwise read.
  void learnLines(std::vector<uint64_t> Addresses);
  /// Of an address that was looked up, from the innermost inlined function outwards.
  std::vector<uint32_t> linesAt(uint64_t Address);
  /// No other thread may be using the binary.
  void addSaved(symbols::BinarySymbols Symbols) { Saved.push_back(std::move(Symbols)); }

  const symbols::BinaryId Id;
  const model::BinaryIndex Index;

private:
  const symbols::Symbolizer &file();

  symbols::Detail Level;
  std::vector<symbols::BinarySymbols> Saved;
  std::once_flag Opening;
  std::optional<symbols::Symbolizer> File;
  std::mutex LinesLock;
  std::map<uint64_t, std::vector<uint32_t>> Lines;
};

/// All processes of a run share one. Any thread may use it.
class SampledBinaries {
public:
  /// With SeeksHotLines, paths keep their hits although Level has no lines.
  explicit SampledBinaries(symbols::Detail Level, bool SeeksHotLines = false)
      : Level(Level), SeeksHotLines(SeeksHotLines) {}

  SampledBinary &find(const symbols::BinaryId &Id);
  /// In the order of their paths.
  std::vector<SampledBinary *> all();
  bool hasLines() const { return Level == symbols::Detail::Lines; }
  bool needsHits() const { return hasLines() || SeeksHotLines; }

private:
  symbols::Detail Level;
  bool SeeksHotLines;
  std::mutex Lock;
  std::map<std::tuple<std::string, std::string, uint64_t, uint64_t>, SampledBinary> ById;
};

} // namespace tally::reader

#endif
