package io.garblekit.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.testing.Coins;
import org.junit.jupiter.api.Test;

class PagesTest {
    private final Buffer secret = new Coins(1).buffer(1000);
    private final Pages pages = new Pages(new BufferPool());

    @Test
    void allThatAPageHasEverHeldIsWiped() {
        Pages.Page page = pages.take();
        page.bytes.put(0, secret.toArray());
        pages.spend(page, secret.size());
        assertThat(pages.take()).isSameAs(page);
        pages.spend(page, 10);
        pages.wipeSpent();
        assertThat(page.bytes.toArray()).containsOnly(0);
    }

    @Test
    void aPageThatIsStillLeavingIsWipedWhenItComesBack() {
        Pages.Page page = pages.take();
        page.bytes.put(0, secret.toArray());
        pages.wipeSpent();
        pages.spend(page, secret.size());
        assertThat(page.bytes.toArray()).containsOnly(0);
    }

    @Test
    void theEndWipesWhatIsSpentAndWhatIsSpentLater() {
        Pages.Page early = pages.take();
        Pages.Page late = pages.take();
        early.bytes.put(0, secret.toArray());
        late.bytes.put(0, secret.toArray());
        pages.spend(early, secret.size());
        pages.retire();
        assertThat(early.bytes.toArray()).containsOnly(0);
        pages.spend(late, secret.size());
        assertThat(late.bytes.toArray()).containsOnly(0);
    }
}
