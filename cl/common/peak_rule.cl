// The definition of a peak, for LANES neighbouring cells of a row. The native loops compile this file as C++.

// How many cells lie before and after a cell along one axis. Both counts may stop at the window's reach, or at 1.
typedef struct {
    real before, after;
} Room;

// The 3 by 3 cells around a cell, in row-major order. A cell that does not exist may have any value.
typedef struct {
    real at[9];
} Neighbourhood;

// The cells along one axis that lie within `distance` of the cell.
INLINE real cells_within(Room room, scalar distance) {
    const real most = splat(distance);
    return (room.before < most ? room.before : most) + (room.after < most ? room.after : most) + splat(1);
}

// The training cells are the window less its guard cells.
INLINE real training_cells(Room vertical, scalar row_guard, scalar row_reach, Room horizontal, scalar column_guard,
                           scalar column_reach) {
    return cells_within(vertical, row_reach) * cells_within(horizontal, column_reach) -
           cells_within(vertical, row_guard) * cells_within(horizontal, column_guard);
}

// Returns the cell's threshold if the cell is a peak, and NaN otherwise. Every comparison with a NaN rejects the cell.
INLINE real peak_mark(const Neighbourhood* cells, Room vertical, Room horizontal, real fixed, real averaged) {
    const real none = splat((scalar)NAN);
    const real value = cells->at[4];
    real mark = averaged < fixed ? fixed : averaged;
    mark = value > mark ? mark : none;
    unrolled_for (int row = 0; row < 3; ++row) {
        real in_row = mark;
        unrolled_for (int column = 0; column < 3; ++column) {
            const real neighbour = cells->at[3 * row + column];
            const real kept =
                3 * row + column < 4 ? (value > neighbour ? in_row : none) : (value >= neighbour ? in_row : none);
            const real room = column == 0 ? horizontal.before : horizontal.after;
            in_row = column == 1 ? kept : (room > splat(0) ? kept : in_row);
        }
        const real room = row == 0 ? vertical.before : vertical.after;
        mark = row == 1 ? in_row : (room > splat(0) ? in_row : mark);
    }
    return mark;
}
