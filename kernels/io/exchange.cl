/* Between two joined passes, a chunk of the data lies in local memory, where the tile was.
 *
 * The passes still count scalars from the start of the chunk, as if it lay in device memory. The
 * chunk is seen as rows of `row` scalars. Each work-group of a cluster has some of the rows, or
 * else some of the columns: those that it goes on to transform. So only writing reaches other
 * groups.
 *
 *     group = y / rows + x / columns        index = y mod rows * pitch + x mod columns
 *
 * for the scalar in row y and column x. With `rows` of 0 each group has all rows, and with `row` of
 * 0 the index is the scalar's own number. */

typedef struct {
    uint row, rows, columns, pitch;
} exchange_t;

/* The quotient and the remainder of first + delta. As everywhere, `delta` is a constant. */
INLINE uint2 divided(const uint first, const uint delta, const uint divisor)
{
    const uint sum = delta % divisor == 0 ? first : first + delta;
    return (uint2)(sum / divisor + (delta % divisor == 0 ? delta / divisor : 0), sum % divisor);
}

/* The group and the index. The planner sees to it that `delta` does not run over a row's end. */
INLINE uint2 find_scalar(const exchange_t layout, const uint first, const uint delta)
{
    if (layout.row == 0) {
        return (uint2)(0, first + delta);
    }
    const uint2 start = divided(first, 0, layout.row);
    const uint2 step = divided(delta, 0, layout.row);
    const uint2 y =
        layout.rows > 0 ? divided(start.x, step.x, layout.rows) : (uint2)(0, start.x + step.x);
    const uint2 x = layout.columns != layout.row ? divided(start.y, step.y, layout.columns)
                                                 : (uint2)(0, start.y + step.y);
    return (uint2)(y.x + x.x, y.y * layout.pitch + x.y);
}

#if CLUSTER > 1

/* The address by which a cluster knows a scalar of one of its groups. */
INLINE uint remote_address(local void *cells, const uint group, const uint index)
{
    uint address;
    __asm__("mapa.shared::cluster.u32 %0, %1, %2;"
            : "=r"(address)
            : "r"((uint)(size_t)cells), "r"(group));
    return address + index * (uint)sizeof(scalar_t);
}

/* A group's last cell is a barrier that counts the bytes as they arrive. */
#define ARRIVALS (2 * (TILE_CELLS - 1))
#define OWN_ARRIVALS(cells) ((uint)(size_t)(cells) + ARRIVALS * (uint)sizeof(scalar_t))
#define SEND "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes"

INLINE void send_scalar(local void *cells, const uint2 place, const scalar_t x)
{
    __asm__ volatile(
        PTX_ONE(SEND) " [%0], %1, [%2];" ::"r"(remote_address(cells, place.x, place.y)),
        PTX_SCALAR(x), "r"(remote_address(cells, place.x, ARRIVALS)));
}

INLINE void send_pair(local void *cells, const uint2 place, const pair_t z)
{
    __asm__ volatile(
        PTX_PAIR(SEND) " [%0], {%1, %2}, [%3];" ::"r"(remote_address(cells, place.x, place.y)),
        PTX_SCALAR(z.x), PTX_SCALAR(z.y), "r"(remote_address(cells, place.x, ARRIVALS)));
}

INLINE void open_exchange(local void *cells)
{
    if (get_local_id(0) == 0) {
        __asm__ volatile(
            "mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(
                OWN_ARRIVALS(cells))
            : "memory");
    }
}

/* This work-item has done with the tile. The work up to the next function hides the wait for all.
 * Without the fence its reads may still be queued when another group's writes arrive. One over the
 * cluster would take a tenth of the kernel's time, and there is nothing for others to see. */
INLINE void offer_tile(void)
{
    __asm__ volatile("fence.acq_rel.cta; barrier.cluster.arrive.relaxed;" ::: "memory");
}

INLINE void wait_for_tiles(void)
{
    __asm__ volatile("barrier.cluster.wait;" ::: "memory");
}

/* Waits until these bytes have come from the pass before. */
INLINE void receive(local void *cells, const uint writer, const uint bytes)
{
    if (get_local_id(0) == 0) {
        __asm__ volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(OWN_ARRIVALS(cells)),
            "r"(bytes)
            : "memory");
    }
    for (uint has_all = 0; !has_all;) {
        __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
                         "selp.u32 %0, 1, 0, p; }"
                         : "=r"(has_all)
                         : "r"(OWN_ARRIVALS(cells)), "r"(writer)
                         : "memory");
    }
}

#else

INLINE void send_scalar(local void *cells, const uint2 place, const scalar_t x)
{
    ((local scalar_t *)cells)[place.y] = x;
}

INLINE void send_pair(local void *cells, const uint2 place, const pair_t z)
{
    *(local pair_t *)((local scalar_t *)cells + place.y) = z;
}

#define open_exchange(cells) (void)0
#define offer_tile() barrier(CLK_LOCAL_MEM_FENCE)
#define wait_for_tiles() (void)0
#define receive(cells, writer, bytes) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#endif

INLINE pair_t read_exchanged(const accessor_t side, const exchange_t layout, const int format,
                             const uint first, const uint delta)
{
    local const scalar_t *scalars = (local const scalar_t *)side.memory;
    const uint start = (uint)side.offset + first;
    local const scalar_t *re = scalars + find_scalar(layout, start, delta).y;
    if (format == TF_FORMAT_INTERLEAVED) {
        return *(local const pair_t *)re;
    }
    const uint other = start + (format == TF_FORMAT_ADJACENT ? 1 : (uint)side.imag_shift);
    return (pair_t)(*re,
                    format == TF_FORMAT_REAL ? 0 : scalars[find_scalar(layout, other, delta).y]);
}

INLINE void write_exchanged(const accessor_t side, const exchange_t layout, const int format,
                            const uint first, const uint delta, const pair_t z)
{
    const uint start = (uint)side.offset + first;
    if (format == TF_FORMAT_INTERLEAVED) {
        send_pair(side.memory, find_scalar(layout, start, delta), z);
        return;
    }
    send_scalar(side.memory, find_scalar(layout, start, delta), z.x);
    if (format != TF_FORMAT_REAL) {
        const uint other = start + (format == TF_FORMAT_ADJACENT ? 1 : (uint)side.imag_shift);
        send_scalar(side.memory, find_scalar(layout, other, delta), z.y);
    }
}
