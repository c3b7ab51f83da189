// Times segment() on a 640x480 photo, beside other libraries that are told the number of classes.
// Usage: bench/run.sh segment [PHOTO...]
#include "bench/support/harness.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

/// The peer runs 20 EM iterations on every `stride`-th pixel, and labels them all.
void time_peer(benchmark::State& state, bench::Peer::Library library, const cv::Mat& photo,
               int size, int stride) {
  const Eigen::MatrixXd colors = bench::dithered_colors(photo);
  const Eigen::MatrixXf all = colors.cast<float>();
  const Eigen::MatrixXf sample = Eigen::Map<const Eigen::MatrixXf, 0, Eigen::OuterStride<>>(
      all.data(), 3, all.cols() / stride, Eigen::OuterStride<>(3 * stride));
  const auto peer = bench::Peer::make(library);
  bench::time(state, [&] {
    peer->fit(sample.data(), static_cast<int>(sample.cols()), 3, size, 20);
    peer->predict(all.data(), static_cast<int>(all.cols()));
  });
  bench::report_fit(state, bench::blobs_of(*peer, 3), colors);
}

void add_photo(const examples::Path& path) {
  const std::string name = "segment/" + path.stem().string() + "/";
  const cv::Mat photo = bench::read_photo(path);
  const auto model = fastgmm::segment(fastgmm::image_view(photo)).model;
  bench::add(name + "fastgmm", [=](benchmark::State& state) {
    bench::time(state, [&] { return fastgmm::segment(fastgmm::image_view(photo)); });
    bench::report_fit(state, support::to_blobs(model.mixture), bench::dithered_colors(photo));
  });
  for (const auto& peer : bench::peers) {
    for (const int stride : {1, 75}) {
      bench::add(name + peer.first + (stride > 1 ? "_on_4096" : ""), [=](benchmark::State& state) {
        time_peer(state, peer.second, photo, model.mixture.size(), stride);
      });
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, [](std::vector<examples::Path> photos) {
    if (photos.empty()) photos.push_back(bench::bundled_photo);
    for (const auto& path : photos) add_photo(path);
  });
}
