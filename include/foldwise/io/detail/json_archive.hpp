// A writer and a strict reader with the same members, so that one description of a format serves both.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise::detail {

class JsonWriter {
 public:
  using Json = nlohmann::ordered_json;
  static constexpr bool reading = false;

  Json json = Json::object();

  template <class Value>
  void field(const char* key, const Value& value) {
    json[key] = value;
  }

  /// A number, or null where it is `special`: NaN or infinity.
  void field_or(const char* key, double value, double /*special*/) {
    json[key] = std::isfinite(value) ? Json(value) : Json();
  }

  /// A value that is left out if it is empty.
  template <class Value>
  void optional_field(const char* key, const Value& value) {
    if (!value.empty()) field(key, value);
  }

  template <class Describe>
  void object(const char* key, const Describe& describe) {
    JsonWriter inner;
    describe(inner);
    json[key] = std::move(inner.json);
  }

  /// An object for each item: `describe(archive, item)`.
  template <class Item, class Describe>
  void list(const char* key, std::vector<Item>& items, const Describe& describe) {
    Json array = Json::array();
    for (Item& item : items) {
      JsonWriter inner;
      describe(inner, item);
      array.push_back(std::move(inner.json));
    }
    json[key] = std::move(array);
  }

  static void require(bool holds, std::string_view problem) {
    if (!holds) refuse("the model cannot be saved: ", problem);
  }
};

class JsonReader {
 public:
  using Json = nlohmann::json;
  static constexpr bool reading = true;

  /// `describe(reader)` on an object, which must have no other keys than those that it reads.
  template <class Describe>
  static void read(const Json& json, std::string place, const Describe& describe) {
    JsonReader reader(json, std::move(place));
    reader.require(json.is_object(), "it must be an object");
    describe(reader);
    for (const auto& item : json.items())
      reader.require(contains(reader.read_, item.key()), "it has the unknown key " + quote(item.key()));
  }

  template <class Value>
  void field(const char* key, Value& value) {
    convert(take(key), key, value);
  }

  void field_or(const char* key, double& value, double special) {
    const Json& given = take(key);
    value = special;
    if (!given.is_null()) convert(given, key, value);
  }

  template <class Value>
  void optional_field(const char* key, Value& value) {
    if (json_->contains(key)) field(key, value);
  }

  template <class Describe>
  void object(const char* key, const Describe& describe) {
    read(take(key), concat(place_, '/', key), describe);
  }

  template <class Item, class Describe>
  void list(const char* key, std::vector<Item>& items, const Describe& describe) {
    const Json& array = take(key);
    require(array.is_array(), concat(quote(key), " must be a list"));
    items.clear();
    for (const Json& entry : array) {
      Item item{};
      read(entry, concat(place_, '/', key, '/', items.size()), [&](JsonReader& inner) { describe(inner, item); });
      items.push_back(std::move(item));
    }
  }

  void require(bool holds, std::string_view problem) const {
    if (!holds) refuse("at ", place_.empty() ? "its top" : place_, ", ", problem);
  }

 private:
  JsonReader(const Json& json, std::string place) : json_(&json), place_(std::move(place)) {}

  const Json& take(const char* key) {
    if (!json_->contains(key)) require(false, concat(quote(key), " is lacking"));
    read_.emplace_back(key);
    return json_->at(key);
  }

  template <class Value>
  void convert(const Json& given, const char* key, Value& value) const {
    const auto must = [&](bool holds, const char* kind) {
      if (!holds) require(false, concat(quote(key), " must hold ", kind));
    };
    if constexpr (std::same_as<Value, bool>) {
      must(given.is_boolean(), "true or false");
    } else if constexpr (std::integral<Value>) {
      must(given.is_number_unsigned() && given.get<std::uint64_t>() < 1'000'000'000, "a whole number, at least 0");
    } else if constexpr (std::floating_point<Value>) {
      must(given.is_number(), "a number");
    } else if constexpr (std::same_as<Value, std::string>) {
      must(given.is_string(), "text");
    } else {
      must(given.is_array(), "a list");
      for (const Json& entry : given) {
        typename Value::value_type checked{};
        convert(entry, key, checked);
      }
    }
    given.get_to(value);
  }

  const Json* json_;
  std::string place_;
  std::vector<std::string> read_;
};

}  // namespace foldwise::detail
