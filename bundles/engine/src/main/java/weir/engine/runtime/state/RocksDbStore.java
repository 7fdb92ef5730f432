package weir.engine.runtime.state;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.StateFiles;
import weir.engine.runtime.store.TemporaryFolder;

/**
 * Entries on disk. RocksDB never changes a table file, so a save links the new ones into the state files, and copies only the small manifest
 * that lists them. No other class knows RocksDB, which is loaded when the first store is opened.
 */
final class RocksDbStore implements SortedKeyValueStore {
    private static final String TABLE_SUFFIX = ".sst";
    private static final String MANIFEST_PREFIX = "MANIFEST-";
    private static final long WRITE_BUFFER_BYTES = 64 << 20;
    private static final long CACHE_BYTES = 16 << 20;
    private static final long MANIFEST_BYTES = 16 << 10;
    private static final int FILTER_BITS_PER_KEY = 10;
    private static final double FILTER_SHARE_OF_WRITE_BUFFER = 0.02;
    private static final int RUNS_BEFORE_COMPACTION = 10;

    private final StateFiles files;
    private final Path folder;

    /** What holds native memory, the latest first. */
    private final Deque<AbstractNativeReference> resources = new ArrayDeque<>();

    /** Those that other threads read. They do so under its lock, so that the database is not closed meanwhile. */
    private final Set<Snapshot> snapshots = new HashSet<>();

    private final WriteOptions writing;
    private final RocksDB database;

    /** For each table of the last save, its state file. */
    private Map<String, String> savedTables = new HashMap<>();

    private RocksDbStore(StateFiles files, @Nullable StateReader saved, List<String> tables) throws IOException {
        loadLibrary();
        this.files = files;
        folder = files.newWorkFolder();
        try {
            if (saved != null) {
                fillFolder(saved, tables);
            }
            // A crash goes back to a checkpoint, so a log of writes would never be read.
            writing = owned(new WriteOptions().setDisableWAL(true));
            database = owned(RocksDB.open(options(), folder.toString()));
        } catch (RocksDBException | IOException failure) {
            close();
            throw new IOException(failure.getMessage(), failure);
        }
    }

    static SortedKeyValueStore create(StateFiles files) throws IOException {
        return new RocksDbStore(files, null, List.of());
    }

    /** @param tables what {@link #save} returned */
    static SortedKeyValueStore restore(StateFiles files, StateReader in, List<String> tables) throws IOException {
        return new RocksDbStore(files, in, tables);
    }

    /** It has no library for some machines, and needs a temporary folder in which programs may run. It is tried once. */
    static boolean canLoad() {
        return FirstLoad.SUCCEEDED;
    }

    private static final class FirstLoad {
        static final boolean SUCCEEDED = succeeds();

        private static boolean succeeds() {
            try {
                loadLibrary();
                return true;
            } catch (IOException unavailable) {
                return false;
            }
        }
    }

    /** Left to itself, RocksDB would keep a copy of its library in the temporary folder, which a kill leaves there. */
    private static void loadLibrary() throws IOException {
        try (var unpacked = new TemporaryFolder(Path.of(System.getProperty("java.io.tmpdir")))) {
            NativeLibraryLoader.getInstance().loadLibrary(unpacked.path().toString());
            RocksDB.loadLibrary();
        } catch (RuntimeException | LinkageError failure) {
            throw new IOException("RocksDB cannot be loaded on this machine: " + failure.getMessage(), failure);
        }
    }

    /** Universal compaction leaves large old files alone, so that a checkpoint seldom has more to write than what changed. */
    private Options options() {
        return owned(new Options())
                .setCreateIfMissing(true)
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setLevel0FileNumCompactionTrigger(RUNS_BEFORE_COMPACTION)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(FILTER_SHARE_OF_WRITE_BUFFER)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(owned(new LRUCache(CACHE_BYTES)))
                        .setFilterPolicy(owned(new BloomFilter(FILTER_BITS_PER_KEY))))
                .setMaxManifestFileSize(MANIFEST_BYTES)
                .setAllowFAllocate(false)
                .setAvoidFlushDuringShutdown(true)
                .setInfoLogLevel(InfoLogLevel.HEADER_LEVEL)
                .setStatsDumpPeriodSec(0);
    }

    private <T extends AbstractNativeReference> T owned(T resource) {
        resources.push(resource);
        return resource;
    }

    private void fillFolder(StateReader in, List<String> tables) throws IOException {
        String manifest = in.readString();
        Files.write(folder.resolve(manifest), in.readBytes());
        Files.writeString(folder.resolve("CURRENT"), manifest + "\n");
        for (String file : tables) {
            String table = in.readString();
            files.link(file, folder.resolve(table));
            if (files.isDurable()) {
                files.use(file);
                savedTables.put(table, file);
            }
        }
    }

    @Override
    public void put(List<byte[]> keys, List<byte @Nullable []> values) throws IOException {
        try (var batch = new WriteBatch()) {
            for (int index = 0; index < keys.size(); index++) {
                byte[] value = values.get(index);
                if (value == null) {
                    batch.delete(keys.get(index));
                } else {
                    batch.put(keys.get(index), value);
                }
            }
            database.write(writing, batch);
        } catch (RocksDBException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** RocksDB's own call for many keys would give a null for one that it fails to read. */
    @Override
    public List<byte @Nullable []> get(List<byte[]> keys) throws IOException {
        var values = new ArrayList<byte @Nullable []>(keys.size());
        try {
            for (byte[] key : keys) {
                values.add(database.get(key));
            }
        } catch (RocksDBException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
        return values;
    }

    @Override
    public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) throws IOException {
        scan(null, from, to, visitor);
    }

    @Override
    public FrozenEntries freeze(Map<byte[], byte[]> ranges) throws IOException {
        synchronized (snapshots) {
            requireOpen();
            Snapshot snapshot = database.getSnapshot();
            snapshots.add(snapshot);
            return new FrozenEntries() {
                @Override
                public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) throws IOException {
                    synchronized (snapshots) {
                        requireOpen();
                        RocksDbStore.this.scan(snapshot, from, to, visitor);
                    }
                }

                @Override
                public void close() {
                    synchronized (snapshots) {
                        if (snapshots.remove(snapshot)) {
                            database.releaseSnapshot(snapshot);
                        }
                    }
                }
            };
        }
    }

    private void requireOpen() throws IOException {
        if (resources.isEmpty()) {
            throw new IOException("they have been dropped meanwhile");
        }
    }

    private void scan(@Nullable Snapshot snapshot, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor)
            throws IOException {
        try (var end = new Slice(to);
                var reading = new ReadOptions().setSnapshot(snapshot).setIterateUpperBound(end);
                RocksIterator entries = database.newIterator(reading)) {
            entries.seek(from);
            while (entries.isValid() && visitor.test(entries.key(), entries.value())) {
                entries.next();
            }
            entries.status();
        } catch (RocksDBException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    @Override
    public void remove(byte[] from, byte[] to) throws IOException {
        try {
            database.deleteRange(writing, from, to);
        } catch (RocksDBException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    @Override
    public List<String> save(StateWriter out) throws IOException {
        try {
            database.disableFileDeletions();
            try {
                return save(database.getLiveFiles(true), out);
            } finally {
                database.enableFileDeletions();
            }
        } catch (RocksDBException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    private List<String> save(RocksDB.LiveFiles live, StateWriter out) throws IOException {
        var tables = new LinkedHashMap<String, String>();
        for (String path : live.files) {
            String name = path.substring(1);
            if (name.startsWith(MANIFEST_PREFIX)) {
                out.writeString(name);
                try (var manifest = new FileInputStream(folder.resolve(name).toFile())) {
                    out.writeBytes(manifest.readNBytes(Math.toIntExact(live.manifestFileSize)));
                }
            } else if (name.endsWith(TABLE_SUFFIX)) {
                if (!savedTables.containsKey(name)) {
                    savedTables.put(name, files.add(folder.resolve(name)));
                }
                tables.put(name, savedTables.get(name));
            }
        }
        tables.keySet().forEach(out::writeString);
        savedTables.keySet().removeAll(tables.keySet());
        savedTables.values().forEach(files::release);
        savedTables = tables;
        return List.copyOf(tables.values());
    }

    @Override
    public long footprint() {
        return 0;
    }

    @Override
    public void close() {
        synchronized (snapshots) {
            snapshots.forEach(snapshot -> database.releaseSnapshot(snapshot));
            snapshots.clear();
            while (!resources.isEmpty()) {
                resources.pop().close();
            }
        }
        savedTables.values().forEach(files::release);
        savedTables.clear();
        files.deleteWorkFolder(folder);
    }
}
