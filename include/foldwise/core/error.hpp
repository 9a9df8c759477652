#pragma once

#include <cstddef>
#include <exception>
#include <foldwise/core/text.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace foldwise {

/// The base of every error. Thrown as such, it says that these rows cannot give what was asked, which inside a
/// resampling loop is a failed fold.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& reason) : std::runtime_error(std::string(prefix) + reason) {}

  /// The message without the library's name.
  [[nodiscard]] std::string reason() const { return what() + prefix.size(); }

 private:
  static constexpr std::string_view prefix = "foldwise: ";
};

/// The caller must change the data or an option. It ends a resampling loop, since other folds would fare no better.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The context's `cancelled` callback asked to stop.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "foldwise: cancelled"; }
};

namespace detail {

[[noreturn, gnu::cold]] inline void throw_input_error(std::initializer_list<TextPart> parts) {
  throw InputError(TextPart::joined(parts));
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw_input_error({TextPart(parts)...});
}

/// "`name` is `value`; it must `need`".
template <class Value>
[[noreturn]] void reject(std::string_view name, const Value& value, std::string_view need) {
  refuse(name, " is ", value, "; it must ", need);
}

inline void require_length(std::string_view name, std::ptrdiff_t length, std::ptrdiff_t rows) {
  if (length != rows)
    refuse(name, " has ", counted(length, "value"), " for ", counted(rows, "row"), "; give one a row");
}

inline void require_position(std::string_view name, std::ptrdiff_t position, std::ptrdiff_t count) {
  if (position < 0 || position >= count) reject(name, position, concat("be at least 0 and less than ", count));
}

inline void require_level(std::string_view name, double level) {
  if (!(level > 0 && level < 1)) reject(name, level, "lie in (0, 1), such as 0.95");
}

}  // namespace detail
}  // namespace foldwise
