/* Faults in state blocks: one kind of block, or one use of it, fails to restore something that it holds. */
#include "fault.h"

static bool all(const Block *block) { return block->type == D3DSBT_ALL; }
static bool pixel(const Block *block) { return block->type == D3DSBT_PIXELSTATE; }
static bool vertex(const Block *block) { return block->type == D3DSBT_VERTEXSTATE; }
static bool recorded(const Block *block) { return !block->type; }
static bool recorded_and_captured(const Block *block) { return recorded(block) && block->captures; }
static bool created_and_captured(const Block *block) { return !recorded(block) && block->captures; }
static bool captured_twice(const Block *block) { return block->captures > 1; }
static bool applied_before(const Block *block) { return block->applications; }

const Fault block_faults[] = {
    {"all-block-skips-material", "A block of all state does not restore the material.",
     .in_block = all, .skipped = FIELD(material)},
    {"all-block-skips-range-fog", "A block of all state does not restore RANGEFOGENABLE.",
     .in_block = all, .skipped = RENDER_STATE(D3DRS_RANGEFOGENABLE)},
    {"pixel-block-skips-density", "A block of pixel state does not restore the density.",
     .in_block = pixel, .skipped = RENDER_STATE(D3DRS_FOGDENSITY)},
    {"vertex-block-skips-lights", "A block of vertex state does not restore lights.",
     .in_block = vertex, .skipped = FIELD(enabled)},
    {"vertex-block-skips-vertex-mode", "A block of vertex state does not restore FOGVERTEXMODE.",
     .in_block = vertex, .skipped = RENDER_STATE(D3DRS_FOGVERTEXMODE)},
    {"recorded-block-skips-ambient", "A recorded block does not set the global ambient colour.",
     .in_block = recorded, .skipped = RENDER_STATE(D3DRS_AMBIENT)},
    {"recorded-block-skips-view", "A recorded block does not set the view matrix.",
     .in_block = recorded, .skipped = FIELD(view)},
    {"capture-drops-recorded-fog-colour", "Capture makes a recorded block forget the fog colour.",
     .in_block = recorded_and_captured, .skipped = RENDER_STATE(D3DRS_FOGCOLOR)},
    {"capture-drops-lights", "Capture makes a block from CreateStateBlock forget its lights.",
     .in_block = created_and_captured, .skipped = FIELD(enabled)},
    {"second-capture-drops-table-mode", "A second Capture makes a block forget FOGTABLEMODE.",
     .in_block = captured_twice, .skipped = RENDER_STATE(D3DRS_FOGTABLEMODE)},
    {"second-apply-skips-fog-values", "A block sets start, end and density only the first time it is applied.",
     .in_block = applied_before, .skipped = RENDER_STATES(D3DRS_FOGSTART, D3DRS_FOGDENSITY)},
    {0},
};
