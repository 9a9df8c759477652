#pragma once

#include <foldwise/data/outcome.hpp>

namespace foldwise {

/// The unpenalized fitter of whatever outcome it meets: its family's `Plain`.
struct PlainFit {
  template <class Data>
  [[nodiscard]] auto fit(const Data& train) const {
    return typename FamilyOf<Data>::Plain{}.fit(train);
  }
};

}  // namespace foldwise
