// Builds profiles in memory as the runtime would, so that tests choose every figure. A tick is 1
// ns.

#ifndef TALLY_TESTS_UNIT_PROFILE_BUILDER_H
#define TALLY_TESTS_UNIT_PROFILE_BUILDER_H

#include "driver/reader/reader.h"
#include "driver/reader/runs/profile_file.h"

#include <cstring>

namespace tally::test {

class ProfileBuilder {
public:
  explicit ProfileBuilder(size_t Capacity = 1 << 16) : Words(Capacity / sizeof(uint64_t)) {
    layout::Header &Made = *make<layout::Header>();
    std::memcpy(Made.Magic, layout::Magic, sizeof(Made.Magic));
    Made.Version = layout::FormatVersion;
    Made.Sizes = layout::CurrentSizes;
    Made.Base = reinterpret_cast<uintptr_t>(Words.data());
    Made.NsPerTickQ32 = uint64_t{1} << 32;
    Made.Command = text({"./app\0-v\0", 9});
    Made.Pid = 42;
    Made.Rank = -1;
    Made.Ended = layout::Ending::Exit;
  }

  layout::Header &header() { return *reinterpret_cast<layout::Header *>(Words.data()); }
  llvm::StringRef bytes() const { return {reinterpret_cast<const char *>(Words.data()), Used}; }

  layout::Text *text(std::string_view Chars) {
    auto *Made = make<layout::Text>(Chars.size() + 1);
    Made->Size = Chars.size();
    Chars.copy(reinterpret_cast<char *>(Made + 1), Chars.size());
    return Made;
  }

  /// Its sites are on lines 11, 12 and so on.
  layout::Function *function(std::string_view Symbol, llvm::ArrayRef<layout::SiteKind> Sites = {},
                             uint8_t Flags = 0, std::string_view File = "app.cpp") {
    auto *Made = make<layout::Function>(Sites.size() * sizeof(layout::Site));
    Made->Symbol = Symbol.empty() ? nullptr : text(Symbol);
    Made->File = File.empty() ? nullptr : text(File);
    Made->Line = File.empty() ? 0 : 10;
    Made->Flags = Flags;
    for (layout::SiteKind Kind : Sites) {
      uint32_t At = Made->SiteCount++;
      layout::sitesOf(*Made)[At] = {
          Made->File, nullptr, nullptr, 11 + At, 3, static_cast<uint8_t>(Kind), 0};
    }
    return Made;
  }

  layout::Function *native(std::string_view Symbol) {
    return function(Symbol, {}, layout::FunctionIsNative, "");
  }

  /// Returns its root.
  layout::Node *thread(std::string_view Name) {
    auto *Made = make<layout::Thread>();
    Made->Previous = std::exchange(header().NewestThread, Made);
    Made->Index = Made->Previous ? Made->Previous->Index + 1 : 0;
    Made->Tid = static_cast<int32_t>(42 + Made->Index);
    Made->Members = 1;
    Name.copy(Made->Name, sizeof(Made->Name));
    Made->Root = node(*Made, nullptr, nullptr);
    return Made->Root;
  }

  /// Sites count from 1; 0 makes a callback.
  layout::Node *call(layout::Node *Caller, uint32_t Site, layout::Function *Fn, int64_t Calls,
                     uint64_t SelfNs) {
    layout::Node *Callee = node(*Caller->Tree, Caller, Fn);
    Callee->Owned = SelfNs;
    Callee->Shortest = Callee->Longest = SelfNs / Calls;
    header().LastAliveTicks = Caller->Tree->LastRead += SelfNs;
    layout::Slot *Via = layout::slotsOf(*Caller) + Site;
    if (Site == 0 ||
        layout::hasTargets(layout::kindOf(layout::sitesOf(*Caller->Fn)[Site - 1].Flags))) {
      auto *Edge = make<layout::Edge>();
      Edge->Previous = std::exchange(Caller->Tree->NewestEdge, Edge);
      Edge->Caller = Caller;
      Edge->SiteIndex = Site;
      Via = &Edge->Via;
    }
    Via->Counter = -Calls;
    Via->Callee = &Callee->Self;
    return Callee;
  }

  /// Pages of every kind, one library, and growth under Grower.
  void sampleMemory(const layout::Node *Grower) {
    auto *Samples = section<layout::MemorySamples>();
    Samples->Ticks = Samples->Walks[0].Ticks = 2000;
    Samples->Walks[0].Bytes.fill(4096);
    Samples->RssBytes = 1 << 20;
    Samples->Nearest = {1 << 20, 2 << 20, layout::LimitKind::Cgroup, 0};
    Samples->Allocator = {2000, 300, 400};
    Samples->Points[Samples->PointCount++] = {1000, 4096, layout::UnknownBytes};
    Samples->Points[Samples->PointCount++] = {2000, 1 << 20, 1 << 20};
    Samples->Growths[0] = {Grower, 8192};
    std::string_view Path = "/lib/libapp.so";
    auto *File = section<layout::MappedFile>(Path.size());
    File->Halves[0] = {4096, 4096, 1};
    Path.copy(reinterpret_cast<char *>(File + 1), Path.size());
  }

  /// Gives a thread the kernel's sums. It comes before the thread's samples.
  layout::ThreadTimes *times(const layout::Node *Root, uint64_t CpuNs, uint64_t RunnableNs = 0) {
    if (!std::exchange(IsSampled, true))
      add<layout::Sampling>(header().Sections);
    auto *Made = add<layout::ThreadTimes>(Root->Tree->Sections);
    Made->CpuNs = CpuNs;
    Made->RunnableNs = RunnableNs;
    return Made;
  }

  /// The function of a frame starts at Start in a library that is nowhere, which gives it its name.
  layout::StackFrame *frame(const layout::StackFrame *Caller, std::string_view Library,
                            uint64_t Start, uint32_t Flags = 0) {
    auto *Object = make<layout::SampledObject>();
    Object->Path = text(Library);
    auto *Made = make<layout::StackFrame>();
    *Made = {{}, Caller, Object, Start + 4, 4, Flags};
    return Made;
  }

  /// There is a sample for each 4 ms of CpuNs.
  layout::Sample *sample(layout::ThreadTimes *Of, const layout::Node *Path, uint64_t CpuNs,
                         const layout::StackFrame *Stack = nullptr) {
    auto *Made = make<layout::Sample>();
    Made->Previous = std::exchange(Of->NewestSample, Made);
    Made->Path = Path;
    Made->Stack = Stack;
    Made->CpuNs = CpuNs;
    Made->CpuCount = CpuNs / 4'000'000;
    return Made;
  }

  void readInto(model::Profile &Whole, bool IsLive = false) const {
    reader::ElfSymbols Symbols;
    reader::CatalogAccess Code(Whole.Code);
    Whole.Processes.push_back(reader::decodeProcess(
        llvm::cantFail(reader::checkHeader(bytes(), "app.tally")), "app.tally", IsLive,
        {Whole.IsNet, /*ReadsEvents=*/true}, Symbols, Code, Whole.Losses));
  }

  model::Profile read(bool IsLive = false) const {
    model::Profile Whole;
    readInto(Whole, IsLive);
    return Whole;
  }

private:
  template <typename Record> Record *make(size_t Trailing = 0) {
    size_t Offset = std::exchange(Used, llvm::alignTo(Used + sizeof(Record) + Trailing, 8));
    if (Used > Words.size() * sizeof(uint64_t))
      throw std::length_error("the profile needs more capacity");
    header().FileBytes = header().ReservedBytes = Used;
    return reinterpret_cast<Record *>(&Words[Offset / sizeof(uint64_t)]);
  }

  template <typename Record> Record *section(size_t Trailing = 0) {
    auto *Made = make<Record>(Trailing);
    Made->Link = {header().Sections, Record::Is, static_cast<uint32_t>(sizeof(Record) + Trailing)};
    header().Sections = &Made->Link;
    return Made;
  }

  template <typename Record> Record *add(layout::Section *&List) {
    auto *Made = make<Record>();
    Made->Head = {std::exchange(List, &Made->Head), Record::Is, sizeof(Record)};
    return Made;
  }

  layout::Node *node(layout::Thread &Tree, layout::Node *Parent, layout::Function *Fn) {
    auto *Made = make<layout::Node>(Fn ? Fn->SiteCount * sizeof(layout::Slot) : 0);
    Made->Fn = Fn;
    Made->Parent = Parent;
    Made->Head = Made;
    Made->Tree = &Tree;
    Made->Previous = std::exchange(Tree.NewestNode, Made);
    Made->Id = Made->Previous ? Made->Previous->Id + 1 : 0;
    Tree.Bytes[static_cast<size_t>(layout::Part::Nodes)] += sizeof(layout::Node);
    return Made;
  }

  std::vector<uint64_t> Words;
  size_t Used = 0;
  bool IsSampled = false;
};

/// main (100 us) > draw (200 us) > Circle::area, Square::area (virtual; 300 and 100 us),
/// main > read (native, 300 us), and on a second thread, work (500 us) > draw > Circle::area.
inline ProfileBuilder sampleProfile() {
  using layout::SiteKind;
  ProfileBuilder Made;
  layout::Function *Draw = Made.function("_Z4drawi", {SiteKind::Virtual});
  layout::Function *Circle = Made.function("_ZNK6Circle4areaEv");
  layout::Node *Main = Made.call(
      Made.thread("app"), 0, Made.function("main", {SiteKind::Bound, SiteKind::Bound}), 1, 100'000);
  layout::Node *Drawing = Made.call(Main, 1, Draw, 2, 200'000);
  Made.call(Drawing, 1, Circle, 3000, 300'000);
  Made.call(Drawing, 1, Made.function("_ZNK6Square4areaEv"), 1000, 100'000);
  Main->Tree->LastSeen = Made.call(Main, 2, Made.native("read"), 5, 300'000);
  layout::Node *Work =
      Made.call(Made.thread("worker"), 0, Made.function("work", {SiteKind::Bound}), 1, 500'000);
  Made.call(Made.call(Work, 1, Draw, 1, 50'000), 1, Circle, 1000, 450'000);
  Work->Tree->HasEnded = 1;
  return Made;
}

} // namespace tally::test

#endif
