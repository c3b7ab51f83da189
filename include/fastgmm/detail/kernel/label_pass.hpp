// Finds the likeliest component at every point of one tile.
#pragma once

#include "fastgmm/detail/kernel/culling.hpp"
#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

/// The result of a LabelPass.
template <class T>
struct Argmax {
  Culling<T> culling;
  /// The likeliest component's log joint, in base 2 and without the mixture's offset.
  alignas(64) T log_joint[tile_points];
  alignas(64) std::int32_t component[tile_points];
  /// A pass that has LabelRules writes this instead of `component`.
  alignas(64) std::uint16_t label[tile_points];
};

template <class T>
struct LabelRule {
  std::uint16_t label;
  /// The component can win only at points where its log joint is above this.
  T gate = log_of_zero<T>;
  /// If this is not negative, the log joint must also be above that row of the pass's `rivals`.
  int rival_row = -1;
};

/// One rule for each component, and the label of a point at which every component is gated out.
template <class T>
struct LabelRules {
  Buffer<LabelRule<T>> components;
  std::uint16_t fallback = 0;
};

template <class T, int Dim>
struct LabelPass {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  /// A padded tile of finite values.
  const T* rows;
  int count;
  Argmax<T>& argmax;
  const LabelRules<T>* rules = nullptr;
  const T* rivals = nullptr;

  template <class P>
  FASTGMM_INLINE void run() {
    const int lanes = padded(count);
    const T* points = rows;
    T* best = argmax.log_joint;
    // The indices are held as T, so that one comparison selects both the value and the index.
    alignas(64) T winners[tile_points];
    T* winner = winners;
    const P initial = P::all(rules != nullptr ? rules->fallback : T{0});
    for (int lane = 0; lane < lanes; lane += P::width) initial.store(winner + lane);

    const auto visit = [&](int k, int /*position*/) FASTGMM_INLINE_LAMBDA {
      const P index = P::all(static_cast<T>(rules != nullptr ? rules->components[k].label : k));
      const auto take = [&index, best, winner](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
        const P so_far = P::load(best + lane);
        if_greater(value, so_far, index, P::load(winner + lane)).store(winner + lane);
        larger(value, so_far).store(best + lane);
      };
      if constexpr (std::is_same_v<T, float> && Dim == 3) {  // Only colors have gates.
        if (rules != nullptr && rules->components[k].gate > log_of_zero<T>) {
          const P gate = P::all(rules->components[k].gate);
          const int rival_row = rules->components[k].rival_row;
          const T* rival = rival_row < 0 ? nullptr : rivals + rival_row * row_stride;
          const auto take_within = [&](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
            const P least = rival == nullptr ? gate : larger(P::load(rival + lane), gate);
            take(lane, if_greater(value, least, value, P::all(log_of_zero<T>)));
          };
          return for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take_within);
        }
      }
      for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take);
    };
    for_each_unculled<P, Dim>(mixture, rows, lanes, T{0}, best, argmax.culling, visit);

    const bool has_rules = rules != nullptr;
    for (int lane = 0; lane < lanes; lane += P::width) {
      const auto index = P::load(winner + lane).template to<std::int32_t>();
      if (has_rules) {
        index.template to<std::uint16_t>().store(argmax.label + lane);
      } else {
        index.store(argmax.component + lane);
      }
    }
  }
};

}  // namespace fastgmm::detail
