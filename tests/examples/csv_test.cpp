#include "examples/common/csv.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

namespace csv_test {

examples::Table read(const std::string& text, const std::vector<int>& columns = {}) {
  return examples::read_csv(support::Scratch().write("points.csv", text), columns);
}

TEST_CASE("A CSV file as people save it gives the clean file's numbers", "[csv]") {
  const char* text =
      GENERATE("1.5,-2\n30,4\n", "1.5,-2\n30,4", "x,y\n1.5,-2\n30,4\n",
               "x, in m;y\r\n1.5;-2\r\n30;4\r\n;\r\n", "1.5\t-2\r30\t4\r",
               "\xEF\xBB\xBF"
               "1.5,-2\n30,4\n",
               "\n,\n1.5,-2,\n\n 3e1 , +4 ,\n  \n", "\"a;\nb\",\"c\"\n\"1.5\",\"-2\"\n30,4\n");
  CHECK(read(text).values == std::vector{1.5, -2.0, 30.0, 4.0});
}

TEST_CASE("Chosen columns are read in their order, with their names", "[csv]") {
  const examples::Table table = read(",x,y,kind\n0,1,2,rose\n1,3,4,\n", {3, 2});
  CHECK(table.names == std::vector<std::string>{"y", "x"});
  CHECK(table.values == std::vector{2.0, 1.0, 4.0, 3.0});
}

TEST_CASE("Anything else is refused with its line", "[csv]") {
  const auto [text, cause] = GENERATE(table<const char*, const char*>({
      {"1,2\r\n\r\n3,four\r\n", "line 3: 'four' in column 2"},
      {"1,two\n3,4\n", "line 1: 'two'"},
      {"1,5;2\n3,5;4\n", "line 1: '1,5'"},
      {"1,2\n3\n5,6\n", "line 2: column 2 is empty"},
      {"1,2\n3,4,5\n", "line 2: it has 3 columns"},
      {",x\n0,1\n", "line 1: column 1 is empty"},
      {"1,2\n3\"4,5\n", "line 2: a quotation mark"},
      {"1,2\n\"3,4\n", "never closed"},
      {"x,y\n", "without a row of numbers"},
      {"", "without a row of numbers"},
  }));
  CHECK_THROWS_WITH(read(text), support::names(cause));
  CHECK_THROWS_WITH(read("1,2\n", {9}), support::names("there is no column 9; the row has 2"));
}

}  // namespace csv_test
