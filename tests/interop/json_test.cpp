#include "fastgmm/interop/json.hpp"

#include <sys/resource.h>

#include <csignal>

#include "fastgmm/model/scores.hpp"
#include "fastgmm/vision/segmenter.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/textbook.hpp"

namespace json_test {

using namespace fastgmm;
using support::names;
namespace fs = std::filesystem;
constexpr int dynamic = Eigen::Dynamic;
const fs::path saved = FASTGMM_SOURCE_DIR "/tests/interop/saved";

template <class A, class B>
double difference(const A& a, const B& b) {
  return support::largest_difference(support::to_blobs(a), support::to_blobs(b));
}

Mixture<double, dynamic> parse(const std::string& json) {
  return parse_mixture<double, dynamic>(json);
}

std::string edited(const char* file, const std::string& from, const std::string& to) {
  std::string json = support::contents(saved / file);
  return json.replace(json.find(from), from.size(), to);
}

TEST_CASE("A saved mixture comes back with the same bits", "[json]") {
  const support::Scratch scratch;
  support::Random random(1);
  auto blobs = support::random_blobs(random, 40, 3, 1);
  blobs[0].mean *= 1e-30;
  blobs[1].covariance *= 1e30;
  blobs[2].weight = 0;
  const auto wide = support::to_mixture<Mixture<double, dynamic>>(blobs);
  save(scratch / "wide.json", wide);
  CHECK(difference(load_mixture<double, dynamic>(scratch / "wide.json"), wide) == 0);
  const auto narrow = support::to_mixture<Mixture<float, 3>>(blobs);
  CHECK(difference(parse_mixture<float, 3>(serialize(narrow)), narrow) == 0);
  CHECK(difference(parse_mixture<float, 3>(serialize(wide)), wide.cast<float>()) == 0);
  CHECK(difference(parse(serialize(narrow)), narrow.cast<double>()) == 0);
}

TEST_CASE("A loaded mixture is scored by the structure that it was saved with", "[json]") {
  const auto [structure, last_variance] = GENERATE(
      table<Covariance, double>({{Covariance::spherical, 0.1}, {Covariance::diagonal, 0.7}}));
  const Mixture<double, 3> original{
      {1, {1, 2, 3}, Eigen::Vector3d(0.1, 0.1, last_variance).asDiagonal()}};
  const auto loaded = parse_mixture<float, 3>(serialize(original));
  const Eigen::Matrix3f points = Eigen::Matrix3f::Identity();
  CHECK(bic(loaded, points) == bic(loaded, points, structure));
  CHECK(bic(loaded, points) < bic(loaded, points, Covariance::full));
}

TEST_CASE("An effective number of parameters is saved, and must be possible", "[json]") {
  const auto with_count = [](const char* count) {
    return edited("mixture_v1.json", "\n}", std::string(",\n  \"parameters\": ") + count + "\n}");
  };
  CHECK(parse(with_count("8.5")).parameter_count() == 8.5);
  CHECK(parse(with_count("8.5")).cast<float>().parameter_count() == 8.5);
  CHECK(serialize(parse(with_count("8.5"))) == with_count("8.5"));
  CHECK_THROWS_WITH(parse(with_count("12")), names("\"parameters\" is 12"));
}

TEST_CASE("Files of version 1 load, and are written again as they were", "[json]") {
  const auto mixture = load_mixture<double, dynamic>(saved / "mixture_v1.json");
  CHECK(mixture[0].covariance(0, 1) == 0.5);
  CHECK(mixture[1].weight == 0.75);
  CHECK(mixture[1].mean == Eigen::Vector2d(0.1, 4000000.5));
  CHECK(serialize(mixture) == support::contents(saved / "mixture_v1.json"));

  const ColorModel model = load_color_model(saved / "color_model_v1.json");
  CHECK(model.space == ColorSpace::lab);
  CHECK(model.labels == std::vector<Label>{3, 7});
  CHECK(model.taught == std::vector<Label>{7});
  CHECK(serialize(model) == support::contents(saved / "color_model_v1.json"));
  CHECK(difference(load_mixture<float, 3>(saved / "color_model_v1.json"), model.mixture) == 0);
}

TEST_CASE("A file of version 2 keeps its rivals and its light", "[json]") {
  const ColorModel model = load_color_model(saved / "color_model_v2.json");
  REQUIRE(model.rivals.size() == 1);
  CHECK(model.rivals[0].label == 7);
  CHECK(model.rivals[0].color.weight == 2);
  CHECK(model.light.back() == 0.75F);
  CHECK(serialize(model) == support::contents(saved / "color_model_v2.json"));

  const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"\"labels\":[7]", "\"labels\":[3]", "label of a rival is 3"},
      {"\"weights\":[2.0]", "\"weights\":[-2.0]", "weight of a rival"},
      {"[[[9.0", "[[[-9.0", "positive definite"},
      {",0.75],\"rivals", "],\"rivals", "light levels is 191"},
      {"\"rivals\"", "\"other\"", "\"rivals\" is missing"},
  }));
  CHECK_THROWS_WITH(parse_color_model(edited("color_model_v2.json", from, to)), names(cause));
}

TEST_CASE("An editor's byte-order mark, line ends and notes change nothing", "[json]") {
  const std::string json =
      "\xEF\xBB\xBF" + edited("mixture_v1.json", "{\n", "{\r\n\"note\": {\"robot\": [7]},\r\n");
  CHECK(serialize(parse(json)) == support::contents(saved / "mixture_v1.json"));
}

TEST_CASE("A Segmenter goes on from a saved model, with what it was taught", "[json]") {
  constexpr int side = 64;
  Image<std::uint8_t> frame = Image<std::uint8_t>::Constant(side, side, 40);
  Image<std::uint8_t> mask = Image<std::uint8_t>::Zero(side, side);
  frame.block(8, 8, 16, 16).setConstant(200);
  mask.block(8, 8, 16, 16).setConstant(255);
  const ImageView image(frame.data(), side, side, PixelFormat::mono8);
  Segmenter first;
  first.update(image);
  const Label ball = first.teach(image, {mask.data(), side, side, PixelFormat::mono8});
  const Segmentation before = first.update(image);
  Segmenter second(parse_color_model(serialize(before.model)));
  const Segmentation& after = second.update(image);
  CHECK(after.labels(10, 10) == ball);
  CHECK(after.labels == before.labels);
  CHECK(after.model.taught == std::vector{ball});
}

// Under -ffast-math, the parser's own check for overflow is compiled away, and ours takes over.
constexpr const char* too_large = __FINITE_MATH_ONLY__ ? "\"weights\" is inf" : "overflow";

TEST_CASE("A damaged model is refused by name", "[json]") {
  const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"\"version\": 1", "\"version\": 3", "version is 3, which is newer"},
      {"\"version\": 1", "\"version\": 1.5", "whole number"},
      {"fastgmm", "other\\n", "\"format\" is 'other?'"},
      {"\"dimension\": 2", "\"dimension\": 3", "\"means\" has a list of 2, but needs one of 3"},
      {"\"dimension\": 2", "\"dimension\": 1e12", "from 1 to 1024"},
      {"\"weights\"", "\"priors\"", "\"weights\" is missing"},
      {"[0.25,0.75]", "[0.25,null]", "JSON null where it needs a number"},
      {"[0.25,0.75]", "7", "JSON number where it needs a list"},
      {"[0.25,0.75]", "[-1,2]", "weight is -1"},
      {"[0.25,0.75]", "[1e999,1]", too_large},
      {"[0.25,0.75]", "[NaN,1]", "line 6"},
      {"[[2.0,0.5]", "[[0.1,0.5]", "component 0 has a covariance that is not positive definite"},
      {"[[2.0,0.5]", "[[2.0,0.1]", "not symmetric"},
  }));
  CHECK_THROWS_WITH(parse(edited("mixture_v1.json", from, to)), names(cause));
}

TEST_CASE("A model of the wrong kind is refused by name", "[json]") {
  const auto color = [](const char* from, const char* to) {
    return parse_color_model(edited("color_model_v1.json", from, to));
  };
  CHECK_THROWS_WITH(color("\"color\"", "\"other\""), names("\"color\" is missing"));
  CHECK_THROWS_WITH(color("[3,7]", "[3]"), names("\"labels\" has a list of 1"));
  CHECK_THROWS_WITH(color("[3,7]", "[3,65535]"), names("\"labels\" is 65535"));
  CHECK_THROWS_WITH(color("\"lab\"", "\"hsv\""), names("rgb or lab or chromaticity"));
  CHECK_THROWS_WITH(color("60.5", "1e39"), names("\"means\" is 1e+39"));
  CHECK_THROWS_WITH(load_color_model(saved / "mixture_v1.json"),
                    names("mixture_v1.json': \"dimension\" is 2, but must be 3"));
  CHECK_THROWS_AS(load_color_model(saved / "mixture_v1.json"), std::runtime_error);
  CHECK_THROWS_WITH(load_color_model(saved / "absent.json"), names("No such file"));
  CHECK_THROWS_WITH(load_color_model(saved), names("directory"));
  CHECK_THROWS_WITH(serialize(ColorModel{}), names("empty"));
}

TEST_CASE("A file cut anywhere is called truncated", "[json]") {
  const std::string json = support::contents(saved / "color_model_v1.json");
  for (std::size_t size = 0; size + 1 < json.size(); ++size) {
    REQUIRE_THROWS_WITH(parse(json.substr(0, size)), names("truncated"));
  }
}

TEST_CASE("The most components that a mixture may have can be saved and loaded", "[json]") {
  const Mixture<float, 3> mixture(
      Mixture<float, 3>::Components(component_limit, {1, {0, 0, 0}, Eigen::Matrix3f::Identity()}));
  CHECK(parse_mixture<float, 3>(serialize(mixture)).size() == component_limit);
}

TEST_CASE("A save that fails part way leaves the old file, and nothing else", "[json]") {
  const support::Scratch scratch;
  const fs::path path = scratch.write("model.json", "old");
  const ColorModel model = load_color_model(saved / "color_model_v1.json");
  // A limit on the size of files acts as a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tiny{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  std::string message;
  try {
    save(path, model);
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, names("cannot save"));
  CHECK(support::contents(path) == "old");
  CHECK(scratch.count() == 1);
  CHECK_THROWS_WITH(save(scratch / "absent/model.json", model), names("No such file"));
  CHECK_THROWS_WITH(save(scratch / ".", model), names("not a file"));
}

TEST_CASE("Saving keeps links, permissions and other files", "[json]") {
  const support::Scratch scratch;
  const fs::path path = scratch.write("model.json", "old");
  const fs::path other = scratch.write("model.json.partial0", "another writer's");
  constexpr auto private_to_owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_to_owner);
  fs::create_symlink(path, scratch / "link.json");
  save(scratch / "link.json", load_color_model(saved / "color_model_v1.json"));
  CHECK(support::contents(path) == support::contents(saved / "color_model_v1.json"));
  CHECK(fs::status(path).permissions() == private_to_owner);
  CHECK(support::contents(other) == "another writer's");
  CHECK(scratch.count() == 3);
}

}  // namespace json_test
