/* Faults that depend on a light's index, or on the lights beside it. */
#include "fault.h"

static void darken_from_index(Draw *draw, DWORD first) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++)
        if (draw->state.enabled.at[i].index >= first) darken(&draw->state.enabled.at[i].light);
}

static void darken_from_8(Draw *draw) { darken_from_index(draw, 8); }
static void darken_from_256(Draw *draw) { darken_from_index(draw, 256); }

static void stop_at_gap(Draw *draw) {
    const Light *lights = draw->state.enabled.at;
    for (unsigned i = 1; i < draw->state.enabled.count; i++)
        if (lights[i].index != lights[i - 1].index + 1) darken_from_index(draw, lights[i].index);
}

static void darken_eighth(Draw *draw) {
    if (draw->state.enabled.count == 8) darken(&draw->state.enabled.at[7].light);
}

static void specular_from_first_only(Draw *draw) {
    for (unsigned i = 1; i < draw->state.enabled.count; i++) scale_colour(&draw->state.enabled.at[i].light.Specular, 0);
}

static bool has_directional_light(const Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++)
        if (draw->state.enabled.at[i].light.Type == D3DLIGHT_DIRECTIONAL) return true;
    return false;
}

const Fault light_faults[] = {
    {"light-index-8-dark", "Lights at index 8 and above are dark.", .effect = darken_from_8},
    {"light-index-256-dark", "Lights at index 256 and above are dark.", .effect = darken_from_256},
    {"lights-stop-at-gap", "Lights after a gap in the enabled indices are dark.", .effect = stop_at_gap},
    {"eighth-light-dark", "The last of eight enabled lights is dark.", .effect = darken_eighth},
    {"later-lights-no-specular", "Only the first enabled light has a specular term.",
     .effect = specular_from_first_only},
    {"directional-stops-attenuation", "No light fades while a directional one is on.",
     .when = has_directional_light, .effect = no_attenuation},
    {0},
};
