// Saving and loading models. It is outside the umbrella header, because it needs nlohmann/json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <foldwise/core/concepts.hpp>
#include <foldwise/io/detail/model_format.hpp>
#include <foldwise/io/replace_file.hpp>
#include <foldwise/table/read_table.hpp>
#include <string>
#include <string_view>

namespace foldwise {

/// The format that is written. Every later version of foldwise reads it.
inline constexpr int model_format = 1;

namespace detail {

inline constexpr std::string_view model_marker = "foldwise model";

inline void require_model_size(const std::string& source, std::uintmax_t bytes) {
  if (bytes > largest_model_bytes) refuse(source, " is over 200 MB, which no model file may be");
}

/// Before parsing, since each level takes many times its one byte.
inline void require_shallow(const std::string& source, std::string_view json) {
  bool in_text = false;
  int depth = 0;
  for (std::size_t i = 0; i < json.size(); i += json[i] == '\\' ? 2U : 1U) {
    if (json[i] == '"') in_text = !in_text;
    if (!in_text && (json[i] == ']' || json[i] == '}')) --depth;
    if (!in_text && (json[i] == '[' || json[i] == '{') && ++depth > deepest_json)
      refuse(source, " is nested over ", deepest_json, " levels deep, which no model file may be");
  }
}

template <class Archive>
void describe_file(Archive& archive, FrozenModel& model) {
  std::string marker(model_marker);
  int format = model_format;
  Schema predictors = model.schema();
  archive.field("file", marker);
  archive.field("format", format);
  archive.require(format == 1, "the format must be 1");
  describe_schema(archive, "predictors", predictors);
  describe_model(archive, model, predictors);
}

}  // namespace detail

/// A model from the text of a model file. `source` names it in messages.
[[nodiscard]] inline FrozenModel model_from_json(std::string_view text, const std::string& source = "the model file") {
  using Json = detail::JsonReader::Json;
  detail::require_model_size(source, text.size());
  const std::string wrong_file =
      source + " is not a foldwise model file; give the model.json that a run or save_model wrote";
  if (const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
      first != std::string_view::npos && text[first] != '{')
    detail::refuse(wrong_file);
  detail::require_shallow(source, text);
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    detail::refuse(source, " is cut short, or is not JSON; use a whole copy (",
                   detail::printable(error.what()).substr(0, 200), ')');
  }
  if (!json.is_object() || !json.contains("file") || json["file"] != detail::model_marker) detail::refuse(wrong_file);
  if (json["format"].is_number_unsigned() && json["format"].get<std::uint64_t>() > model_format)
    detail::refuse(source, " has format ", json["format"].get<std::uint64_t>(),
                   ", but this version of foldwise reads up to format ", model_format, "; upgrade foldwise");
  FrozenModel model;
  try {
    detail::JsonReader::read(json, "", [&](detail::JsonReader& reader) { detail::describe_file(reader, model); });
  } catch (const InputError& error) {
    detail::refuse(source, " is damaged: ", error.reason(), ". Use a copy that has not been edited");
  }
  return model;
}

/// The text of a model file, for a fitted model or a frozen one. It has been read back, so it will load.
template <HasFreeze M>
[[nodiscard]] std::string model_to_json(const M& fitted) {
  if (!usable(status_of(fitted))) detail::refuse("the model cannot be saved: ", describe(status_of(fitted)));
  FrozenModel model = fitted.freeze();
  detail::JsonWriter writer;
  detail::describe_file(writer, model);
  std::string text;
  try {
    text = writer.json.dump(1) + '\n';
  } catch (const detail::JsonWriter::Json::type_error&) {
    detail::refuse(
        "the model cannot be saved: the name of a column or a category is not UTF-8; save the table as CSV UTF-8");
  }
  static_cast<void>(model_from_json(text, "the model to be saved"));
  return text;
}

/// The file is on disk when this returns. A save that fails leaves any earlier file whole.
template <HasFreeze M>
void save_model(const M& fitted, const std::filesystem::path& path) {
  replace_file(path, model_to_json(fitted));
}

[[nodiscard]] inline FrozenModel load_model(const std::filesystem::path& path) {
  return model_from_json(detail::read_file(path, detail::require_model_size), detail::printable(path.string()));
}

}  // namespace foldwise
