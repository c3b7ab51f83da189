// Any layout of a PointCloud2 is refused, or read within its data.
#include "fastgmm/interop/ros.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/sources.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  support::CloudMessage cloud;
  cloud.width = fuzz::any_size(input);
  cloud.height = fuzz::any_size(input);
  cloud.point_step = fuzz::any_size(input);
  cloud.row_step = fuzz::any_size(input);
  cloud.is_bigendian = input.ConsumeIntegral<std::uint8_t>() > 200;
  for (const char* name : {"z", "x", "y"}) {
    cloud.fields.push_back({input.ConsumeBool() ? name : input.ConsumeRandomLengthString(),
                            fuzz::any_size(input),
                            input.ConsumeIntegralInRange<std::uint8_t>(0, 9)});
  }
  cloud.data = input.ConsumeRemainingBytes<std::uint8_t>();
  fuzz::may_refuse([&] {
    const auto view = fastgmm::point_view(cloud);
    const Eigen::ArrayXXd decoded = support::points_of(view);
    const Eigen::ArrayXXd gathered = support::points_of(view, support::Access::gather);
    fuzz::require((decoded == gathered || decoded.isNaN()).all(), "both ways of reading agree");
  });
  return 0;
}
