// The error handling that all the example programs use.
#pragma once

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <new>

namespace examples {

/// Parses the arguments and calls `work`. Any failure becomes one line and a non-zero exit.
template <class Work>
int run_program(CLI::App& app, int argc, char** argv, const Work& work) {
  try {
    app.parse(argc, argv);
    work();
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    std::cerr << app.get_name() << ": " << error.what() << " (see --help)\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << app.get_name() << ": the input needs more memory than there is\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << app.get_name() << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace examples
