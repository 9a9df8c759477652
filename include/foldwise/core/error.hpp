#pragma once

#include <cstddef>
#include <exception>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/spelling.hpp>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// What an error or a finding is about, for a program to act on. The words of a message may change; these do not.
struct Cause {
  std::string code{};                    ///< Such as "outcome_copy". docs/codes.md lists them.
  std::string term{};                    ///< The column or term, if there is one.
  std::optional<std::ptrdiff_t> row{};   ///< Among the rows as they were given, from 1.
  std::optional<std::ptrdiff_t> line{};  ///< Of the file, from 1.
};

/// The base of every error. Thrown as such, it says that these rows cannot give what was asked, which inside a
/// resampling loop is a failed fold.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& reason) : Error({"not_possible"}, reason) {}
  Error(Cause cause, const std::string& reason)
      : std::runtime_error(std::string(prefix) + reason), cause_(std::make_shared<const Cause>(std::move(cause))) {}

  /// The message without the library's name.
  [[nodiscard]] std::string reason() const { return what() + prefix.size(); }
  [[nodiscard]] const Cause& cause() const { return *cause_; }
  [[nodiscard]] const std::string& code() const { return cause_->code; }

  /// The options that would settle it, by their names in the library.
  [[nodiscard]] std::vector<std::string> options() const { return options_in(what()); }

 private:
  static constexpr std::string_view prefix = "foldwise: ";
  std::shared_ptr<const Cause> cause_;  // shared, since copying an exception must not throw
};

/// The caller must change the data or an option. It ends a resampling loop, since other folds would fare no better.
class InputError : public Error {
 public:
  explicit InputError(const std::string& reason) : Error({"bad_input"}, reason) {}
  InputError(Cause cause, const std::string& reason) : Error(std::move(cause), reason) {}
};

/// The context's `cancelled` callback asked to stop, or its executor left tasks undone.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "foldwise: cancelled"; }
};

namespace detail {

[[noreturn, gnu::cold]] inline void throw_input_error(const Cause& cause, std::initializer_list<TextPart> parts) {
  throw InputError(cause, TextPart::joined(parts));
}

/// Throws an `InputError` whose message is the parts, joined.
template <class... Parts>
[[noreturn]] void refuse(const Cause& cause, const Parts&... parts) {
  throw_input_error(cause, {TextPart(parts)...});
}

/// "`name` is `value`; it must `need`".
template <class Value>
[[noreturn]] void refuse_value(std::string_view name, const Value& value, std::string_view need) {
  refuse({"bad_value"}, name, " is ", value, "; it must ", need);
}

inline void require_length(std::string_view name, std::ptrdiff_t length, std::ptrdiff_t rows) {
  if (length != rows)
    refuse({"bad_length"}, name, " has ", counted(length, "value"), " for ", counted(rows, "row"), "; give one a row");
}

inline void require_position(std::string_view name, std::ptrdiff_t position, std::ptrdiff_t count) {
  if (position < 0 || position >= count) refuse_value(name, position, concat("be at least 0 and less than ", count));
}

inline void require_level(std::string_view name, double level) {
  if (!(level > 0 && level < 1)) refuse_value(name, level, "lie in (0, 1), such as 0.95");
}

}  // namespace detail
}  // namespace foldwise
