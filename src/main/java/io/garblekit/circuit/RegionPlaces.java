package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gives regions their slots. A region takes the first gap that it fits, and gives it back after its last use. */
final class RegionPlaces {
    private final int firstSlot;
    private final Map<RowArray.Region, Integer> places = new HashMap<>();
    private int end;

    RegionPlaces(int firstSlot) {
        this.firstSlot = firstSlot;
        this.end = firstSlot;
    }

    /** Takes the regions that each step uses, in the order of the steps. */
    void placeWhileInUse(List<List<RowArray.Region>> uses) {
        Map<RowArray.Region, Integer> lastUse = new HashMap<>();
        for (int step = 0; step < uses.size(); step++) {
            for (RowArray.Region region : uses.get(step)) {
                lastUse.put(region, step);
            }
        }
        List<RowArray.Region> live = new ArrayList<>();
        for (int step = 0; step < uses.size(); step++) {
            for (RowArray.Region region : uses.get(step)) {
                if (!places.containsKey(region)) {
                    places.put(region, firstGapFor(region, live));
                    live.add(region);
                    live.sort(Comparator.comparingInt(this::of));
                }
            }
            int now = step;
            live.removeIf(region -> Objects.equals(lastUse.get(region), now));
        }
    }

    /** Returns new slots after all others. A region that has a place already keeps it. */
    int append(RowArray.Region region) {
        int slot = end;
        reach((long) slot + region.wires);
        places.putIfAbsent(region, slot);
        return slot;
    }

    int of(RowArray.Region region) {
        return Objects.requireNonNull(places.get(region));
    }

    int end() {
        return end;
    }

    private int firstGapFor(RowArray.Region region, List<RowArray.Region> live) {
        int slot = firstSlot;
        for (RowArray.Region other : live) {
            if (of(other) - slot >= region.wires) {
                break;
            }
            slot = Math.max(slot, of(other) + other.wires);
        }
        reach((long) slot + region.wires);
        return slot;
    }

    private void reach(long slot) {
        InvalidInputException.unless(
                slot <= Port.MAX_TABLE_WIDTH,
                "the circuit's tables together exceed the limit of " + Port.MAX_TABLE_WIDTH + " bits");
        end = Math.max(end, (int) slot);
    }
}
