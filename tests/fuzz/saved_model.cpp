// Any text is refused, or gives a model that works and survives a round trip.
#include "fastgmm/interop/json.hpp"
#include "fastgmm/vision/segmenter.hpp"
#include "tests/fuzz/support.hpp"

namespace {

template <class Scalar>
void load_mixture(std::string_view text) {
  const auto parse = fastgmm::parse_mixture<Scalar, Eigen::Dynamic>;
  fastgmm::Mixture<Scalar, Eigen::Dynamic> mixture;
  fuzz::may_refuse([&] { mixture = parse(text); });
  if (mixture.empty()) return;
  const std::string saved = fastgmm::serialize(mixture);
  fuzz::require(fastgmm::serialize(parse(saved)) == saved, "a round trip keeps the bits");
  const int label = mixture.predict_one(mixture[0].mean);
  fuzz::require(label >= 0 && label < mixture.size(), "a mean has a component");
}

void load_color_model(std::string_view text) {
  fastgmm::Segmenter segmenter(fastgmm::parse_color_model(text));
  const std::uint8_t pixels[] = {0, 0, 0, 255, 255, 255, 200, 90, 10, 20, 140, 30};
  for (const int width : {2, 1}) segmenter.update({pixels, width, 2, fastgmm::PixelFormat::rgb8});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  load_mixture<float>(text);
  load_mixture<double>(text);
  fuzz::may_refuse([&] { load_color_model(text); });
  return 0;
}
