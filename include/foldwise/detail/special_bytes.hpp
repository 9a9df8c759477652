#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace foldwise::detail {

/// Finds delimiters, quotes and line endings. Cells vary in length, so a loop over one cell's bytes mispredicts its
/// end. This marks 64 bytes at a time in a mask, with no branch.
class SpecialBytes {
 public:
  SpecialBytes(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) { mark(0); }

  [[nodiscard]] bool is_special(char c) const { return c == delimiter_ || c == '\n' || c == '\r' || c == '"'; }

  /// The position of the next one, which must exist.
  std::uint32_t next() {
    while (mask_ == 0) mark(first_ + 64);
    const auto offset = static_cast<std::uint32_t>(std::countr_zero(mask_));
    mask_ &= mask_ - 1;
    return first_ + offset;
  }

  void skip_to(std::uint32_t position) { mark(position); }

 private:
  void mark(std::uint32_t first) {
    first_ = first;
    std::array<char, 64> bytes{};
    if (text_.size() - first >= bytes.size()) {
      std::copy_n(text_.begin() + first, bytes.size(), bytes.begin());
    } else {
      text_.copy(bytes.data(), bytes.size(), first);
    }
    constexpr std::uint64_t ones = 0x0101010101010101U;
    constexpr std::uint64_t low_bits = 0x7F * ones;
    // The product gathers the low bits of eight bytes in its top byte.
    constexpr std::uint64_t gather =
        std::endian::native == std::endian::little ? 0x0102040810204080U : 0x8040201008040201U;
    const auto words = std::bit_cast<std::array<std::uint64_t, 8>>(bytes);
    mask_ = 0;
    for (std::size_t k = 0; k < words.size(); ++k) {
      // The top bit of each byte that is not c.
      const auto unlike = [&](char c) {
        const std::uint64_t difference = words[k] ^ (ones * static_cast<unsigned char>(c));
        return ((difference & low_bits) + low_bits) | difference;
      };
      const std::uint64_t special = ~(unlike(delimiter_) & unlike('\n') & unlike('\r') & unlike('"')) >> 7U & ones;
      mask_ |= special * gather >> 56U << (8 * k);
    }
  }

  std::string_view text_;
  char delimiter_;
  std::uint32_t first_ = 0;
  std::uint64_t mask_ = 0;
};

}  // namespace foldwise::detail
