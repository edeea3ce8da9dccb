// Depth-first order without recursion, for trees as deep as they are large.

#ifndef TALLY_DRIVER_MODEL_PREORDER_H
#define TALLY_DRIVER_MODEL_PREORDER_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tally::model {

struct Preorder {
  std::vector<uint32_t> Order;        // of the nodes' indices; siblings keep theirs
  std::vector<uint32_t> SubtreeSizes; // by index, each counting its own root
};

/// Nodes[0] is the root, and each other node has the index of an earlier one as its Parent.
template <typename Node> Preorder preorderOf(const std::vector<Node> &Nodes) {
  Preorder Result{std::vector<uint32_t>(Nodes.size()), std::vector<uint32_t>(Nodes.size(), 1)};
  for (size_t Id = Nodes.size(); Id-- > 1;)
    Result.SubtreeSizes[Nodes[Id].Parent] += Result.SubtreeSizes[Id];
  std::vector<uint32_t> NextChildPosition(Nodes.size(), 1);
  for (uint32_t Id = 1; Id < Nodes.size(); ++Id) {
    uint32_t &Position = NextChildPosition[Nodes[Id].Parent];
    Result.Order[Position] = Id;
    NextChildPosition[Id] = Position + 1;
    Position += Result.SubtreeSizes[Id];
  }
  return Result;
}

} // namespace tally::model

#endif
