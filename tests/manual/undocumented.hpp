// Shows that .ci/documentation.py can fail. It must report the lines marked "!", and no others.
#pragma once

// ! SAMPLE_MACRO has no description
#define SAMPLE_MACRO 1

namespace sample {

// ! Color::green has no description
/// An enumeration.
enum class Color {
  red,  ///< An enumerator.
  green,
};

// ! constant has no description
inline constexpr int constant = 1;

// ! Alias has no description
using Alias = int;

// ! sample::Bare has no description
struct Bare {};

// ! free_function has no description
void free_function();

// ! only_tags has no description
/// @return A number.
int only_tags();

// ! partial has no @tparam T
// ! partial has no @tparam N
// ! partial has no @param second
// ! partial has no @return
/// A function.
/// @param first A number.
template <class T, int N>
T partial(int first, int second);

/// A function.
/// @tparam T A type.
/// @param first, second Numbers.
/// @return A number.
template <class T>
T complete(int first, int second);

// ! sample::Holder has no @tparam T
/// A class.
template <class T>
class Holder {
 public:
  // ! Holder has no description
  Holder() = default;
  Holder(const Holder&) = delete;
  ~Holder() = default;

  // ! field has no description
  int field = 0;

  // ! size has no @return
  /// A member function.
  int size() const;

  // ! operator== has no @return
  /// A friend.
  /// @param a, b Holders.
  friend bool operator==(const Holder& a, const Holder& b) { return a.field == b.field; }

 protected:
  // ! hook has no description
  void hook();

 private:
  friend struct Bare;
  struct Hidden {
    int value;
  };
  int hidden_ = 0;
};

namespace detail {
struct Internal {};
int internal(int value);
}  // namespace detail
}  // namespace sample
