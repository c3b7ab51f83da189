// Any layout of an image is refused, or read within its data.
#include "fastgmm/interop/ros.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/sources.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  support::ImageMessage image;
  image.encoding =
      input.PickValueInArray<const char*>({"rgb8", "bgra8", "mono8", "bgr16", "rgba16", "16UC1",
                                           "32FC1", "32FC3", "32FC4", "yuyv", "uyvy", "nv12", ""});
  if (image.encoding.empty()) image.encoding = input.ConsumeRandomLengthString();
  image.width = fuzz::any_size(input);
  image.height = fuzz::any_size(input);
  image.step = fuzz::any_size(input);
  image.is_bigendian = input.ConsumeIntegral<std::uint8_t>() / 200;
  image.data = input.ConsumeRemainingBytes<std::uint8_t>();
  for (const auto access : {support::Access::decode, support::Access::gather}) {
    fuzz::may_refuse([&] {
      using fastgmm::detail::PixelSource;
      support::points_of(PixelSource(fastgmm::image_view(image), fastgmm::ColorSpace::rgb), access);
      support::points_of(fastgmm::depth_view(image, {500, 500, 0, 0}), access);
    });
  }
  return 0;
}
