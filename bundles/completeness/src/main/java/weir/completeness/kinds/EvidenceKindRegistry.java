package weir.completeness.kinds;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import weir.api.problem.RunException;
import weir.completeness.evidence.EvidenceKind;

/** The kinds of evidence that are on offer. Of two with one name, the higher ranking wins, then the later. */
public final class EvidenceKindRegistry {
    private final Map<EvidenceKind, Integer> rankings = new LinkedHashMap<>();

    public EvidenceKindRegistry() {
        List.of(new PeriodicReportEvidenceKind(), new SequenceNumberEvidenceKind(), new StatementEvidenceKind())
                .forEach(kind -> rankings.put(kind, 0));
    }

    public synchronized void add(EvidenceKind kind, int ranking) {
        rankings.put(kind, ranking);
    }

    public synchronized void remove(EvidenceKind kind) {
        rankings.remove(kind);
    }

    public synchronized Map<String, EvidenceKind> byName() {
        var best = new TreeMap<String, EvidenceKind>();
        rankings.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(entry -> best.put(entry.getKey().describe().name(), entry.getKey()));
        return best;
    }

    public EvidenceKind named(String name) {
        EvidenceKind kind = byName().get(name);
        if (kind == null) {
            throw new RunException("no running bundle offers the evidence '" + name + "'; start the one that does");
        }
        return kind;
    }
}
