// Parses JSON within limits, and reads its values with errors that name them.
#pragma once

#include <array>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/interop/saved_format.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm::detail {

using Json = nlohmann::json;

/// Stops the parser as soon as a document outgrows any model, before it takes time or memory.
class JsonLimits {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& /*value*/) {
    using Event = Json::parse_event_t;
    if (event == Event::key || event == Event::array_end || event == Event::object_end) return true;
    const auto level = static_cast<std::size_t>(depth);
    if (level > deepest) throw_past_limit("levels of nesting", deepest);
    if (++lengths_[level] > component_limit) {
      throw_past_limit("entries in one list", component_limit);
    }
    lengths_[level + 1] = 0;
    if (++values_ > saved_value_limit) throw_past_limit("values", saved_value_limit);
    // At the end of each object the parser searches the enclosing list, which is quadratic in time.
    if (event == Event::object_start && ++objects_ > most_objects) {
      throw_past_limit("objects", most_objects);
    }
    return true;
  }

 private:
  static constexpr std::size_t deepest = 16;
  static constexpr std::size_t most_objects = 256;

  [[noreturn]] static void throw_past_limit(const char* what, std::size_t limit) {
    throw_invalid_argument("the JSON has more than " + std::to_string(limit) + " " + what);
  }

  std::array<int, deepest + 2> lengths_{};
  std::size_t values_ = 0;
  std::size_t objects_ = 0;
};

inline void require_saved_size(std::size_t bytes) {
  if (bytes <= saved_size_limit) return;
  throw_invalid_argument("the JSON is larger than " + std::to_string(saved_size_limit >> 20U) +
                         " MiB");
}

inline Json parse_json(std::string_view json) {
  require_saved_size(json.size());
  try {
    return Json::parse(json.begin(), json.end(), JsonLimits());
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    if (syntax != nullptr && syntax->byte > json.size()) {
      throw_invalid_argument("the JSON is truncated: it ends after " + std::to_string(json.size()) +
                             " bytes");
    }
    const std::string_view message = error.what();
    throw_invalid_argument("the JSON is not valid: " +
                           excerpt(message.substr(message.find("] ") + 2), 160));
  }
}

/// A JSON value, with the key that errors name it by. Each accessor checks the value's type.
struct JsonValue {
  const Json& json;
  const char* name;

  bool has(const char* key) const { return json.contains(key); }

  JsonValue member(const char* key) const {
    const auto found = json.find(key);
    if (found == json.end()) {
      throw_invalid_argument(std::string("\"") + key + "\" is missing from " + name);
    }
    return {*found, key};
  }

  JsonValue operator[](int index) const { return {json[static_cast<std::size_t>(index)], name}; }

  int size() const {
    if (!json.is_array()) throw_wrong_type("a list");
    return static_cast<int>(json.size());
  }

  /// Returns this value, if it is a list of that length.
  JsonValue list(int length) const {
    if (size() != length) {
      throw_invalid_argument(key() + " has a list of " + text(size()) + ", but needs one of " +
                             text(length));
    }
    return *this;
  }

  double number() const {
    if (!json.is_number()) throw_wrong_type("a number");
    return json.get<double>();
  }

  int integer(int low, int high) const {
    const double value = number();
    require_between(key().c_str(), value, low, high);
    if (value != static_cast<int>(value)) {
      throw_invalid_argument(key().c_str(), value, "a whole number");
    }
    return static_cast<int>(value);
  }

  /// Returns the index of the string among `words`.
  template <std::size_t Count>
  int choice(const std::array<const char*, Count>& words) const {
    if (!json.is_string()) throw_wrong_type("a string");
    const auto& word = json.get_ref<const std::string&>();
    std::string allowed;
    for (std::size_t i = 0; i < Count; ++i) {
      if (word == words[i]) return static_cast<int>(i);
      allowed.append(i > 0 ? " or " : "").append(words[i]);
    }
    throw_invalid_argument(key() + " is '" + excerpt(word) + "', but must be " + allowed);
  }

  std::string key() const { return std::string("\"") + name + "\""; }

  [[noreturn]] void throw_wrong_type(const char* expected) const {
    throw_invalid_argument(key() + " has a JSON " + json.type_name() + " where it needs " +
                           expected);
  }
};

}  // namespace fastgmm::detail
