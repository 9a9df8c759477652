#pragma once

#include <cstddef>
#include <cstdint>
#include <foldwise/core/detail/sort.hpp>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A place in a plot, in the units of its axes.
struct Point {
  double x, y;
};

/// A plot's axis, of numbers or of categories.
struct Axis {
  std::string label{};
  std::vector<std::string> categories{};  ///< At 0, 1 and so on; on a vertical axis, from the top.
  bool log = false;
  std::vector<double> spans{};  ///< Values that the axis must reach, beside the data's.
};

/// What to draw, in the units of the data. A point that is not finite is left out, and breaks a line.
struct Plot {
  enum class Kind : std::uint8_t { line, dots, area, box, cell, guide };

  struct Mark {
    Kind kind;
    std::vector<Point> points;
    int style = 0;       ///< Its colour, dashes and symbol together, so that colour is never needed. -1 is grey.
    std::string text{};  ///< For the legend, or inside a cell.
    double shade = 0;    ///< Of a cell, from 0 to 1.
  };

  /// A row of numbers under the plot, one at each tick of the horizontal axis.
  struct Footer {
    std::string label;
    std::function<double(double)> value;
  };

  std::string title{};
  std::string reading{};  ///< How to read it.
  Axis x{}, y{};
  std::vector<Mark> marks{};
  std::vector<Footer> footers{};

  /// A long line is thinned, and so is a large cloud of dots.
  void line(const std::vector<Point>& points, int style, std::string name = {}) {
    marks.push_back({Kind::line, thinned(points, 600), style, std::move(name)});
  }
  void dots(const std::vector<Point>& points, int style, std::string name = {}) {
    marks.push_back({Kind::dots, thinned(points, 1500), style, std::move(name)});
  }

  /// Each height holds until the next point.
  template <class = void>
  void steps(const std::vector<Point>& points, int style, std::string name = {}) {
    std::vector<Point> corners;
    for (const Point& point : points) {
      if (!corners.empty()) corners.push_back({point.x, corners.back().y});
      corners.push_back(point);
    }
    marks.push_back({Kind::line, std::move(corners), style, std::move(name)});
  }

  /// A solid stroke, such as an interval.
  void whisker(Point from, Point to, int style) { marks.push_back({Kind::box, {from, to}, style}); }
  void box(Point corner, Point opposite, int style, std::string name = {}) {
    marks.push_back({Kind::box, {corner, opposite}, style, std::move(name)});
  }

  /// The range, the quartiles and the median of at least one value, at the position `centre`.
  template <class = void>
  void box_plot(double centre, VectorView values, int style, std::string name = {}, double width = 0.6) {
    const std::vector<double> q = detail::quantiles(values, {0, 0.25, 0.5, 0.75, 1});
    whisker({centre, q[0]}, {centre, q[1]}, style);
    whisker({centre, q[3]}, {centre, q[4]}, style);
    box({centre - width / 2, q[1]}, {centre + width / 2, q[3]}, style, std::move(name));
    whisker({centre - width / 2, q[2]}, {centre + width / 2, q[2]}, 4);
  }

  template <class = void>
  void band(std::vector<Point> lower, const std::vector<Point>& upper, int style) {
    lower.insert(lower.end(), upper.rbegin(), upper.rend());
    marks.push_back({Kind::area, std::move(lower), style});
  }

  /// Of a heat map.
  void cell(Point centre, double shade, std::string text, int style) {
    marks.push_back({Kind::cell, {centre}, style, std::move(text), shade});
  }

  /// A faint straight line through two points, across the whole plot.
  void guide(Point one, Point other) { marks.push_back({Kind::guide, {one, other}, -1}); }
  void level(double height) { guide({1, height}, {2, height}); }
  void diagonal() { guide({0, 0}, {1, 1}); }

  /// Gives both axes one range.
  template <class = void>
  void make_square() {
    for (const Mark& mark : marks)
      for (const Point& point : mark.points) {
        if (mark.kind == Kind::guide) continue;
        x.spans.push_back(point.y);
        y.spans.push_back(point.x);
      }
  }

 private:
  static std::vector<Point> thinned(const std::vector<Point>& points, std::size_t most) {
    if (points.size() <= most) return points;
    std::vector<Point> result(most);
    for (std::size_t k = 0; k < most; ++k) result[k] = points[k * (points.size() - 1) / (most - 1)];
    return result;
  }
};

}  // namespace foldwise
