package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.ledger.LeavesWithNewEvidence;

/** The {@link SlidingCoverage} of each group of one ledger's leaves. Once it has one, it takes the ledger's news. None of it is saved. */
final class SlidingCoverageByGroup {
    private static final int BYTES_PER_MEMBER = 32;

    /** One of the groups that a leaf is in. */
    private record Membership(
            SlidingCoverage group, int place, @Nullable Membership next) {}

    private final EvidenceLedger ledger;
    private final List<IdentityHashMap<int[], SlidingCoverage>> byParts = new ArrayList<>();
    private @Nullable Membership[] ofLeaves = {};
    private long bytes;

    SlidingCoverageByGroup(EvidenceLedger ledger) {
        this.ledger = ledger;
    }

    /** @param leaves the very same array for one group, until the ledger gains a leaf */
    SlidingCoverage of(int part, int[] leaves) {
        LeafEvidenceStore evidenceStore = ledger.evidenceStore();
        if (ofLeaves.length != evidenceStore.leafCount()) {
            clear();
            ofLeaves = new Membership[evidenceStore.leafCount()];
        }
        takeNews(evidenceStore.changedLeaves());
        while (byParts.size() <= part) {
            byParts.add(new IdentityHashMap<>());
        }
        SlidingCoverage group = byParts.get(part).get(leaves);
        if (group == null) {
            group = new SlidingCoverage(leaves, evidenceStore.roster());
            byParts.get(part).put(leaves, group);
            for (int place = 0; place < leaves.length; place++) {
                ofLeaves[leaves[place]] = new Membership(group, place, ofLeaves[leaves[place]]);
            }
            bytes += group.footprint() + (long) BYTES_PER_MEMBER * leaves.length;
        }
        return group;
    }

    private void takeNews(LeavesWithNewEvidence news) {
        if (news.isAll()) {
            byParts.forEach(groups -> groups.values().forEach(SlidingCoverage::reviseAll));
        }
        for (int leaf : news.take()) {
            for (Membership member = ofLeaves[leaf]; member != null; member = member.next) {
                member.group.revise(member.place);
            }
        }
    }

    void clear() {
        byParts.clear();
        ofLeaves = new Membership[0];
        bytes = 0;
    }

    long footprint() {
        return bytes;
    }
}
