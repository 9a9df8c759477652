#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <foldwise/report/detail/scale.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

/// Lays out a plot and draws it.
class SvgWriter {
 public:
  explicit SvgWriter(const Plot& plot) : plot_(plot), x_(plot.x, along(&Point::x)), y_(plot.y, along(&Point::y)) {
    const auto columns = static_cast<double>(plot.x.categories.size());
    left_ = 38 + y_.widest_tick();
    for (const Plot::Footer& footer : plot.footers) left_ = std::max(left_, label_width(footer.label) + 36);
    right_ = std::max(440.0 - 24, left_ + (plot.y.categories.empty() ? std::max(300.0, 15 * columns)
                                                                     : std::max(300.0, 38 * columns)));
    top_ = 34 + legend(false);
    bottom_ =
        top_ + (plot.y.categories.empty() ? 250 : std::max(110.0, 19 * static_cast<double>(plot.y.categories.size())));
    x_.lay(left_, right_);
    if (plot.y.categories.empty()) {
      y_.lay(bottom_, top_);
    } else {
      y_.lay(top_, bottom_);
    }
    upright_ = (x_.widest_tick() + 4) * static_cast<double>(x_.ticks.size()) > right_ - left_;
    below_ = bottom_ + (upright_ ? x_.widest_tick() + 26 : 38);
  }

  [[nodiscard]] std::string write() && {
    const double width =
        std::max(right_ + std::max(24.0, upright_ ? 0 : x_.widest_tick() / 2), 1.25 * label_width(plot_.title) + 16);
    const double height = below_ + 10 + 17 * static_cast<double>(plot_.footers.size());
    add("<svg xmlns='http://www.w3.org/2000/svg' role='img' width='", width, "' height='", height, "' viewBox='0 0 ",
        width, ' ', height, "' font-family='Arial, Helvetica, sans-serif' font-size='12' fill='#222'><title>",
        escaped(plot_.title), "</title><desc>", escaped(plot_.reading),
        "</desc><rect width='100%' height='100%' fill='white'/>");
    label(8, 18, plot_.title, "start", " font-size='14' font-weight='bold'");
    legend(true);
    axes();
    add("<svg class='marks' x='", left_, "' y='", top_, "' width='", right_ - left_, "' height='", bottom_ - top_,
        "' viewBox='", left_, ' ', top_, ' ', right_ - left_, ' ', bottom_ - top_, "'>");
    for (const Plot::Mark& mark : plot_.marks) draw(mark);
    add("</svg></svg>");
    return std::move(svg_);
  }

 private:
  using Kind = Plot::Kind;

  /// Okabe and Ito's colours, which colour-blind readers can tell apart.
  static std::string_view colour(int style) {
    constexpr std::array<std::string_view, 6> colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00"};
    return style < 0 ? "#999999" : at(colours, style % 6);
  }

  static std::string stroke(int style) {
    constexpr std::array<std::string_view, 6> dashes{"none", "7 4", "2 3", "9 3 2 3", "4 2", "12 4"};
    return concat(" fill='none' stroke='", colour(style), "' stroke-width='", style < 0 ? "1" : "2",
                  "' stroke-dasharray='", at(dashes, std::max(0, style) % 6), '\'');
  }

  template <class... Parts>
  void add(const Parts&... parts) {
    const auto one = [&]<class Part>(const Part& part) {
      if constexpr (std::same_as<Part, double>) {
        svg_ += significant(std::round(10 * part) / 10, 7);
      } else {
        svg_ += concat(part);
      }
    };
    (one(parts), ...);
  }

  [[nodiscard]] std::vector<double> along(double Point::* coordinate) const {
    std::vector<double> values;
    for (const Plot::Mark& mark : plot_.marks)
      for (const Point& point : mark.points)
        if (mark.kind != Kind::guide && std::isfinite(point.x + point.y)) values.push_back(point.*coordinate);
    return values;
  }

  void label(double x, double y, const std::string& text, const char* anchor, const std::string& more = {}) {
    add("<text x='", x, "' y='", y, "' text-anchor='", anchor, '\'', more, '>', escaped(printable(text)), "</text>");
  }

  void upright_label(double x, double y, const std::string& text, const char* anchor, const std::string& more = {}) {
    label(x, y, text, anchor, concat(" transform='rotate(-90 ", fixed(x, 1), ' ', fixed(y, 1), ")'", more));
  }

  void rule(double x1, double y1, double x2, double y2, const std::string& paint) {
    add("<path d='M", x1, ' ', y1, 'L', x2, ' ', y2, '\'', paint, "/>");
  }

  void symbol(double x, double y, int style, double opacity) {
    constexpr std::array<std::string_view, 3> shapes{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
                                                     "m0-4.5l4.3 7.5h-8.6z", "m-3-3h6v6h-6z"};
    add("<path d='M", x, ' ', y, at(shapes, std::max(0, style) % 3), "' fill='", colour(style), "' opacity='", opacity,
        "'/>");
  }

  /// Flows the named marks under the title, and returns the height that they take.
  double legend(bool drawn) {
    double x = left_;
    double height = 0;
    for (const Plot::Mark& mark : plot_.marks) {
      if (mark.text.empty() || mark.kind == Kind::cell) continue;
      const std::string name = shortened(mark.text, 32);
      if (height == 0 || x + 30 + label_width(name) > right_) {
        x = left_;
        height += 17;
      }
      if (drawn && mark.kind == Kind::line) rule(x, 19 + height, x + 24, 19 + height, stroke(mark.style));
      if (drawn && mark.kind == Kind::dots) symbol(x + 16, 19 + height, mark.style, 1);
      if (drawn && mark.kind == Kind::box) rectangle({x + 8, 14 + height}, {x + 24, 24 + height}, mark.style);
      if (drawn) label(x + 29, 23 + height, name, "start");
      x += 38 + label_width(name);
    }
    return height;
  }

  void axes() {
    const std::string faint = " stroke='#e8e8e8'";
    for (const auto& [value, text] : y_.ticks) {
      if (plot_.x.categories.empty() || plot_.y.categories.empty()) rule(left_, y_(value), right_, y_(value), faint);
      label(left_ - 6, y_(value) + 4, text, "end");
    }
    for (const auto& [value, text] : x_.ticks) {
      if (plot_.x.categories.empty()) rule(x_(value), top_, x_(value), bottom_, faint);
      if (upright_) {
        upright_label(x_(value) + 4, bottom_ + 6, text, "end");
      } else {
        label(x_(value), bottom_ + 17, text, "middle");
      }
    }
    for (double y = below_ + 19; const Plot::Footer& footer : plot_.footers) {
      label(8, y, footer.label, "start");
      for (const auto& [value, text] : x_.ticks) label(x_(value), y, fixed(footer.value(value), 0), "middle");
      y += 17;
    }
    add("<path d='M", left_, ' ', top_, 'V', bottom_, 'H', right_, "' fill='none' stroke='#555'/>");
    label((left_ + right_) / 2, below_, shortened(plot_.x.label, 50), "middle", " class='x-label'");
    upright_label(17, (top_ + bottom_) / 2, shortened(plot_.y.label, 36), "middle", " class='y-label'");
  }

  void rectangle(Point one, Point other, int style) {
    add("<path d='M", one.x, ' ', one.y, 'H', other.x, 'V', other.y, 'H', one.x, "z' fill='", colour(style),
        "' fill-opacity='", style == 1 ? "0.7" : "0.25", "' stroke='", colour(style), "' stroke-width='1.4'/>");
  }

  void path(const std::vector<Point>& pixels, const std::string& paint) {
    add("<path d='");
    for (bool joined = false; const Point& point : pixels) {
      const bool finite = std::isfinite(point.x + point.y);
      if (finite) add(joined ? 'L' : 'M', point.x, ' ', point.y);
      joined = finite;
    }
    add('\'', paint, "/>");
  }

  void heat(const Plot::Mark& mark) {
    const Point centre = mark.points.front();
    add("<path d='M", x_(centre.x - 0.5), ' ', y_(centre.y - 0.5), 'H', x_(centre.x + 0.5), 'V', y_(centre.y + 0.5),
        'H', x_(centre.x - 0.5), "z' fill='", colour(mark.style), "' fill-opacity='",
        fixed(std::isnan(mark.shade) ? 0 : 0.03 + 0.55 * mark.shade, 2), "' stroke='white'/>");
    label(x_(centre.x), y_(centre.y) + 4, mark.text, "middle", " font-size='10.5' fill='black'");
  }

  void draw(const Plot::Mark& mark) {
    std::vector<Point> pixels = mark.points;
    for (Point& point : pixels) point = {x_(point.x), y_(point.y)};
    if (mark.kind != Kind::line)
      std::erase_if(pixels, [](const Point& point) { return !std::isfinite(point.x + point.y); });
    if (pixels.size() < (mark.kind == Kind::box || mark.kind == Kind::guide ? 2U : 1U)) return;
    switch (mark.kind) {
      case Kind::line: return path(pixels, stroke(mark.style));
      case Kind::area: return path(pixels, concat(" fill='", colour(mark.style), "' opacity='0.18'"));
      case Kind::box: return rectangle(pixels[0], pixels[1], mark.style);
      case Kind::cell: return heat(mark);
      case Kind::guide: return guide(pixels[0], pixels[1]);
      case Kind::dots:
        for (const Point& point : pixels) symbol(point.x, point.y, mark.style, pixels.size() > 30 ? 0.5 : 1);
    }
  }

  void guide(Point one, Point other) {
    const std::string paint = " stroke='#777' stroke-dasharray='3 3'";
    if (one.x == other.x) return rule(one.x, top_, one.x, bottom_, paint);
    const auto height = [&](double x) { return one.y + (x - one.x) * (other.y - one.y) / (other.x - one.x); };
    rule(left_, height(left_), right_, height(right_), paint);
  }

  const Plot& plot_;
  Scale x_, y_;
  double left_ = 0, right_ = 0, top_ = 0, bottom_ = 0, below_ = 0;
  bool upright_ = false;
  std::string svg_;
};

}  // namespace detail

/// A whole SVG document, which can also stand inside a page.
[[nodiscard]] inline std::string to_svg(const Plot& plot) { return detail::SvgWriter(plot).write(); }

}  // namespace foldwise
