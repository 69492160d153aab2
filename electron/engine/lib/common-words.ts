/** Words that say nothing about a topic. A large collection shows which they are, but five examples cannot. */
export const COMMON_WORDS = {
  english: `a about after all also an and any are as at be because been before being between both but by can could did do does each
    for from had has have he her here him his how i if in into is it its just like may me more most must my no not now of on
    one only or other our out over s said same see she should so some such t than that the their them then there these they
    this those through to two under up us use used very was we were what when where which while who will with would you your`,
  french: `à au aussi aux avec c ce cela ces cet cette comme d dans de des donc du elle elles en entre est et été être fait il ils
    j je l la le les leur lui mais même n ne nous on ont ou par pas peut plus pour qu que qui sa sans se ses si son sont sous
    sur tous tout très un une vous y`,
  german: `aber alle als am an auch auf aus bei bis da das dass dem den der des die dies diese dieser du durch ein eine einem einen
    einer eines er es für haben hat ich ihr im in ist kann man mit nach nicht noch nur oder sein sich sie sind so über um und
    vom von vor war was wenn werden wie wir wird wurde zu zum zur`,
  spanish: `al como con cuando de del el en era es esta este fue ha hay la las le lo los más muy no o para pero por puede que se ser
    si sin sobre son su sus también todo un una y ya`,
  italian: `alla anche che chi ci come con da dal dei del della delle di e è essere gli ha i il in la le lo ma nel nella non per più
    può questa questo se si sono su un una uno`,
  portuguese: `ao aos as com como da das de do dos e em foi mais mas na não nas no nos os ou para pela pelo por que são se seu sua
    tem um uma`,
  dutch: `aan als bij dan dat de deze die dit door een en er heeft het hij ik in is je kan maar met naar niet of om ook op te uit
    van voor was wordt worden zijn`,
  scandinavian:
    'af att av blev den det en er ett för fra från har han ikke inte jeg jag med men och og om på som til till var är',
  polish: 'ale by co czy dla do i jak jest już lub na nie o od oraz po przez są się tak to w z za że',
  czech: 'a ale by do i jako je jsou k na nebo o od po pro s se si tak to u v ve z za že',
  russian:
    'а бы был в все для до его если же за и из или к как на не но о он она от по при с так то у что это я',
  chinese: `的 了 是 在 和 有 也 不 就 都 而 及 与 与 或 这 這 那 个 個 们 們 我 你 他 她 它 为 為 以 于 於 之 其 被 把 从 從 到 对 對 中 上 一
    会 會 要 可以 一个 一個 我们 我們 这个 這個 这些 没有 如果 因为 所以 但是 以及 通过 使用 需要 进行`,
  japanese: `の に は を が と で て た し も な い る か ら す ま れ こ っ あ り う く そ ん だ よ ー です ます した して する ある いる
    ない こと この その から まで など され れる ため よう ので では には とは ました ません`,
}
