#include "stencil/passes.cuh"

namespace {

enum { COLORS = 8 };

/* An injected point's neighbours of each colour. */
constexpr int TOUCHES[COLORS] = {0, 2, 2, 4, 2, 4, 4, 8};

using Colors = std::vector<int>;

/* The forward sweep's colours, cut wherever the planes' parity changes. */
std::vector<Colors> forward_series() {
    int turn[COLORS], color_at[COLORS];
    color_turns(COLORS, TOUCHES, TURNS_BY_NUMBER, turn);
    for (int color = 0; color < COLORS; color++) color_at[turn[color]] = color;
    std::vector<Colors> series;
    for (int color : color_at) {
        if (series.empty() || series.back().back() / 4 != color / 4) series.emplace_back();
        series.back().push_back(color);
    }
    return series;
}

/* The error at a tile's edge moves a point inward whenever the colours' parity along that axis
 * changes. A tile must start on an even point. */
int rim_along(int axis, const Colors &colors) {
    int rim = 1;
    for (size_t step = 1; step < colors.size(); step++)
        rim += (colors[step] ^ colors[step - 1]) >> axis & 1;
    return (int)groups_of(rim, 2) * 2;
}

PlannedPass pass_through(const Colors &colors, bool is_tiled) {
    Pass pass = {colors[0] / 4, (int)colors.size(), 0, rim_along(0, colors), rim_along(1, colors)};
    for (int step = 0; step < pass.steps; step++) pass.colors |= colors[step] % 4 << 2 * step;
    return {pass, is_tiled};
}

} // namespace

std::vector<PlannedPass> plan_passes() {
    std::vector<PlannedPass> forward, backward;
    for (const Colors &colors : forward_series()) {
        const bool is_tiled = colors.size() > 1 || forward.size() < 2;
        forward.push_back(pass_through(colors, is_tiled));
        backward.push_back(pass_through(Colors(colors.rbegin(), colors.rend()), is_tiled));
    }
    /* Relaxing the same colour twice in a row changes nothing. */
    if (!backward.back().is_tiled) backward.pop_back();
    forward.insert(forward.end(), backward.rbegin(), backward.rend());
    return forward;
}
