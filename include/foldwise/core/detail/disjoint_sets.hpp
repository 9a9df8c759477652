#pragma once

#include <algorithm>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// Numbers from 0 that are joined into groups. A group is known by its least member.
class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parent_(sequence(count)) {}

  [[nodiscard]] Index root(Index member) {
    while (at(parent_, member) != member) member = at(parent_, member) = at(parent_, at(parent_, member));
    return member;
  }

  void join(Index one, Index other) {
    one = root(one);
    other = root(other);
    at(parent_, std::max(one, other)) = std::min(one, other);
  }

 private:
  Rows parent_;
};

}  // namespace foldwise::detail
