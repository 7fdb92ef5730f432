package weir.files.parts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.io.RefusedRowException;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/** Gathers rows, so that a file is opened once for many of them however the partitions are mixed. */
final class RowsByPartition {
    private static final long MOST_BYTES = 16 << 20;

    private final HivePartitioning partitioning;
    private final KeyIndex keys;
    private final RowBuffer rows;
    private final IntStream.Builder partitionOfRow = IntStream.builder();

    /** For each key. */
    private final List<Optional<String>> folders = new ArrayList<>();

    RowsByPartition(HivePartitioning partitioning) {
        this.partitioning = partitioning;
        keys = new KeyIndex(partitioning.keyTypes());
        rows = new RowBuffer(partitioning.fileColumns().types());
    }

    /** @throws RefusedRowException at the first row that can have no folder */
    void add(Batch more) {
        List<Column> values = partitioning.keysOf(more);
        int[] partitions = keys.add(values, more.size());
        for (int row = 0; row < partitions.length; row++) {
            if (partitions[row] == folders.size()) {
                folders.add(partitioning.folderOf(BoxedRow.of(values, row)));
            }
        }
        int taken = 0;
        while (taken < partitions.length && folders.get(partitions[taken]).isPresent()) {
            partitionOfRow.add(partitions[taken++]);
        }
        rows.add(partitioning.fileColumnsOf(more.slice(0, taken)));
        if (taken < partitions.length) {
            throw new RefusedRowException(
                    "a value of partition_by would make a folder's name longer than " + HivePartitioning.LONGEST_NAME
                            + " bytes; shorten it in the query",
                    taken);
        }
    }

    boolean isEmpty() {
        return rows.size() == 0;
    }

    boolean isFull() {
        return rows.footprint() + keys.footprint() > MOST_BYTES;
    }

    /** Each partition's rows keep their order. It is of no further use. */
    void writeTo(HiddenPartFiles files, long now) throws IOException {
        int[] partitions = partitionOfRow.build().toArray();
        var counts = new int[folders.size()];
        IntStream.of(partitions).forEach(partition -> counts[partition]++);
        int[][] members = IntStream.of(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int row = partitions.length - 1; row >= 0; row--) {
            members[partitions[row]][--counts[partitions[row]]] = row;
        }
        Batch all = rows.rows();
        for (int partition = 0; partition < members.length; partition++) {
            if (members[partition].length > 0) {
                files.add(folders.get(partition).orElseThrow(), all.take(members[partition]), now);
            }
        }
    }
}
