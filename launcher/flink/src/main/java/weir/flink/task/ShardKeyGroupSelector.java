package weir.flink.task;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Gives a message a key that falls into the key group of its shard's number. Flink then moves a shard's state with its messages when it rescales. */
public final class ShardKeyGroupSelector implements KeySelector<byte[], Integer> {
    private static final long serialVersionUID = 1;

    private final int[] keys;

    public ShardKeyGroupSelector(int shards) {
        keys = new int[shards];
        for (int key = 1, found = 0; found < shards; key++) {
            int group = KeyGroupRangeAssignment.assignToKeyGroup(key, shards);
            if (keys[group] == 0) {
                keys[group] = key;
                found++;
            }
        }
    }

    @Override
    public Integer getKey(byte[] message) {
        return keys[AddressedMessage.shard(message)];
    }
}
