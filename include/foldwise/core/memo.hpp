#pragma once

#include <any>
#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace foldwise {

/// Results of pure functions, shared by the strategies of one fold. Like its fold, it is used by one thread.
class Memo {
 public:
  /// The result of `compute()`, which may depend only on the data that `identity` stands for and on `key`.
  /// The identity is kept alive, so its address cannot come to mean other data.
  template <std::equality_comparable Key, std::invocable Compute>
  [[nodiscard]] auto get(std::shared_ptr<const void> identity, const Key& key, const Compute& compute) {
    using Stored = std::pair<Key, std::invoke_result_t<Compute>>;
    for (const Entry& entry : entries_) {
      const auto* stored = std::any_cast<Stored>(&entry.stored);
      if (entry.identity == identity && stored != nullptr && stored->first == key) return stored->second;
    }
    auto result = compute();
    entries_.push_back({std::move(identity), Stored{key, result}});
    return result;
  }

 private:
  struct Entry {
    std::shared_ptr<const void> identity;
    std::any stored;
  };
  std::vector<Entry> entries_;
};

}  // namespace foldwise
