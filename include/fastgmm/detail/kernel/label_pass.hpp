// The likeliest component at every point of one tile.
#pragma once

#include "fastgmm/detail/kernel/culling.hpp"
#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

template <class T>
struct Argmax {
  Culling<T> culling;
  /// The winner's log joint: in base 2, and without the mixture's offset.
  alignas(64) T log_joint[tile_points];
  alignas(64) std::int32_t component[tile_points];
  /// Written in place of `component` under LabelRules.
  alignas(64) std::uint16_t label[tile_points];
};

template <class T>
struct LabelRule {
  std::uint16_t label;
  /// The component claims only points where its log joint is above this.
  T gate = log_of_zero<T>;
};

/// One rule for each component, and the name of a point that none claims.
template <class T>
struct LabelRules {
  Buffer<LabelRule<T>> components;
  std::uint16_t fallback = 0;
};

template <class T, int Dim>
struct LabelPass {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  /// Padded, with finite values.
  const T* rows;
  int count;
  Argmax<T>& argmax;
  const LabelRules<T>* rules = nullptr;

  template <class P>
  FASTGMM_INLINE void run() {
    const int lanes = padded(count);
    const T* points = rows;
    T* best = argmax.log_joint;
    // Held as T, so that one comparison selects both the value and the index.
    alignas(64) T leaders[tile_points];
    T* leader = leaders;
    const P nobody = P::all(rules != nullptr ? rules->fallback : T{0});
    for (int lane = 0; lane < lanes; lane += P::width) nobody.store(leader + lane);

    const auto visit = [&](int k, int /*turn*/) FASTGMM_INLINE_LAMBDA {
      const P index = P::all(static_cast<T>(rules != nullptr ? rules->components[k].label : k));
      const auto take = [&index, best, leader](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
        const P so_far = P::load(best + lane);
        if_greater(value, so_far, index, P::load(leader + lane)).store(leader + lane);
        larger(value, so_far).store(best + lane);
      };
      if constexpr (std::is_same_v<T, float> && Dim == 3) {  // Only colors have gates.
        if (rules != nullptr && rules->components[k].gate > log_of_zero<T>) {
          const P gate = P::all(rules->components[k].gate);
          const auto take_within = [&](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
            take(lane, if_greater(value, gate, value, P::all(log_of_zero<T>)));
          };
          return for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take_within);
        }
      }
      for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take);
    };
    for_each_unculled<P, Dim>(mixture, rows, lanes, T{0}, best, argmax.culling, visit);

    const bool named = rules != nullptr;
    for (int lane = 0; lane < lanes; lane += P::width) {
      const auto index = P::load(leader + lane).template to<std::int32_t>();
      if (named) {
        index.template to<std::uint16_t>().store(argmax.label + lane);
      } else {
        index.store(argmax.component + lane);
      }
    }
  }
};

}  // namespace fastgmm::detail
