package weir.api.problem;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds what a user may have meant. */
public final class NameSuggestion {
    private static final int MOST_LISTED = 12;
    private static final int LONGEST_COMPARED = 200;

    private NameSuggestion() {}

    /** The end of a message: "; did you mean 'x'?", or else the valid names if they are few, or else nothing. */
    public static String of(String typed, Collection<String> valid) {
        List<String> names = valid.stream().distinct().toList();
        return nearest(typed, names)
                .map(name -> "; did you mean '" + name + "'?")
                .orElse(
                        names.isEmpty() || names.size() > MOST_LISTED
                                ? ""
                                : "; choose from " + String.join(", ", names));
    }

    /** The valid name that the fewest slips of the keys lead to, if they are few for its length. */
    public static Optional<String> nearest(String typed, Collection<String> valid) {
        if (typed.length() > LONGEST_COMPARED) {
            return Optional.empty();
        }
        return valid.stream()
                .filter(name -> name.length() <= LONGEST_COMPARED)
                .filter(name -> distance(typed, name) <= Math.max(1, Math.max(typed.length(), name.length()) / 3))
                .min(Comparator.comparingInt(name -> distance(typed, name)));
    }

    /** Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. */
    private static int distance(String typed, String name) {
        char[] a = typed.toLowerCase(Locale.ROOT).toCharArray();
        char[] b = name.toLowerCase(Locale.ROOT).toCharArray();
        var cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            for (int j = 0; j <= b.length; j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length][b.length];
    }
}
