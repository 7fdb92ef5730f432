package weir.api.operator;

import java.util.List;

/** Losses of one stream, in the order in which they were noticed. They travel with its rows, and reach only what lies downstream. */
public record Losses(String stream, List<Loss> each) {}
